#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using Shotlist.Native;

namespace Shotlist
{
    /// <summary>A call that Shotlist refused. For a film, the message names the file, line and cause.</summary>
    public sealed class ShotlistException : Exception
    {
        public ShotlistStatus Status { get; }

        internal ShotlistException(ShotlistStatus status, string message) : base(message) => Status = status;
    }

    /// <summary>An object of the C library's. Dispose of them in any order.</summary>
    public abstract unsafe class Handle : IDisposable
    {
        // The library gives the same address for the same text, so each string is made only once.
        readonly Dictionary<long, string> texts = new Dictionary<long, string>();
        static readonly Dictionary<string, IntPtr> names = new Dictionary<string, IntPtr>();

        /// <summary>The handle itself, for the calls in <see cref="C"/> that have no wrapper.</summary>
        public ulong Raw { get; private set; }

        private protected Handle(ulong raw) => Raw = raw;

        ~Handle() => C.shotlist_free(Raw);

        public void Dispose()
        {
            C.shotlist_free(Raw);
            Raw = 0;
            GC.SuppressFinalize(this);
        }

        /// <summary>Throws if a call failed, and says whether it had something to give.</summary>
        private protected bool Check(ShotlistStatus status)
        {
            GC.KeepAlive(this);
            return Succeeded(status);
        }

        private protected static bool Succeeded(ShotlistStatus status) => status < 0
            ? throw new ShotlistException(status, Marshal.PtrToStringUTF8((IntPtr)C.shotlist_error()))
            : status == ShotlistStatus.Ok;

        private protected string? Text(byte* text)
        {
            if (text == null) return null;
            if (!texts.TryGetValue((long)text, out var known)) texts[(long)text] = known = Marshal.PtrToStringUTF8((IntPtr)text);
            return known;
        }

        /// <summary>A name as the library takes it. It is kept, so that passing it again makes no garbage.</summary>
        private protected static byte* Name(string? name)
        {
            if (name == null) return null;
            lock (names)
            {
                if (!names.TryGetValue(name, out var kept)) names[name] = kept = Marshal.StringToCoTaskMemUTF8(name);
                return (byte*)kept;
            }
        }

        /// <summary>Any other text.</summary>
        private protected static byte[]? Utf8(string? text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        /// <summary>A zeroed struct, with the size that it begins with.</summary>
        private protected static T Sized<T>() where T : unmanaged
        {
            T blank = default;
            *(uint*)&blank = (uint)sizeof(T);
            return blank;
        }
    }

    /// <summary>Unity's ahead-of-time compiler knows this attribute by its name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => _ = type;
    }
}
