#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Shotlist.Native;

namespace Shotlist
{
    /// <summary>A film as it is written or cooked. Each option gives a new film, which keeps the others.</summary>
    public sealed unsafe class Film : Handle
    {
        Film(ulong raw) : base(raw) { }

        /// <summary>Loads a <c>.toml</c> or a cooked <c>.shotlist</c> file from the disk.</summary>
        public static Film Open(string path)
        {
            ulong made;
            fixed (byte* name = Utf8(path)) Succeeded(C.shotlist_film_open(name, &made));
            return new Film(made);
        }

        /// <summary>Loads a cooked film, and any shared cast, from the game's own files. <c>read</c> gives null if there is no such file.</summary>
        public static Film LoadCooked(string path, Func<string, byte[]?> read)
        {
            if (!path.EndsWith(".shotlist", StringComparison.OrdinalIgnoreCase)) throw new ArgumentException("its name must end in .shotlist", nameof(path));
            var reader = new Reader(read);
            var user = GCHandle.Alloc(reader);
            try
            {
                ulong made;
                ShotlistStatus status;
                fixed (byte* name = Utf8(path)) status = C.shotlist_film_load(name, Reader.Callback, (void*)GCHandle.ToIntPtr(user), &made);
                if (reader.Failure != null) throw new System.IO.IOException($"cannot read {path}", reader.Failure);
                Succeeded(status);
                return new Film(made);
            }
            finally
            {
                reader.Pinned.ForEach(pinned => pinned.Free());
                user.Free();
            }
        }

        public Film InLanguage(string language, string? voiceLanguage = null)
        {
            ulong made;
            Check(C.shotlist_film_in_language(Raw, Name(language), Name(voiceLanguage), &made));
            return new Film(made);
        }

        public Film Cast(string actor, string character)
        {
            ulong made;
            Check(C.shotlist_film_cast(Raw, Name(actor), Name(character), &made));
            return new Film(made);
        }

        public Film Param(string name, string value)
        {
            ulong made;
            fixed (byte* text = Utf8(value)) Check(C.shotlist_film_param(Raw, Name(name), text, &made));
            return new Film(made);
        }

        /// <summary>Times, stages and cuts the film. It takes a moment, and may be done on any thread.</summary>
        public Stage Prepare()
        {
            ulong made;
            Check(C.shotlist_prepare(Raw, null, 0, &made));
            return new Stage(made);
        }

        sealed class Reader
        {
            public static readonly C.shotlist_film_load_read_delegate Callback = Read;
            public readonly List<GCHandle> Pinned = new List<GCHandle>();
            public Exception? Failure;
            readonly Func<string, byte[]?> read;

            public Reader(Func<string, byte[]?> read) => this.read = read;

            [MonoPInvokeCallback(typeof(C.shotlist_film_load_read_delegate))]
            static bool Read(void* user, byte* path, byte** bytes, nuint* length)
            {
                var reader = (Reader)GCHandle.FromIntPtr((IntPtr)user).Target;
                // An exception must not unwind through the library.
                try
                {
                    var contents = reader.read(Marshal.PtrToStringUTF8((IntPtr)path));
                    if (contents == null) return false;
                    var pinned = GCHandle.Alloc(contents, GCHandleType.Pinned);
                    reader.Pinned.Add(pinned);
                    *bytes = (byte*)pinned.AddrOfPinnedObject();
                    *length = (nuint)contents.Length;
                    return true;
                }
                catch (Exception failure)
                {
                    reader.Failure = failure;
                    return false;
                }
            }
        }
    }

    /// <summary>A film that is ready to play, as often as you like.</summary>
    public sealed unsafe class Stage : Handle
    {
        internal Stage(ulong raw) : base(raw) { }

        /// <summary>The same stage with its origin at a point, turned some degrees about Y. It costs nothing.</summary>
        public Stage Anchored(Triple origin, double yaw)
        {
            ulong made;
            Check(C.shotlist_film_anchor(Raw, origin.X, origin.Y, origin.Z, yaw, &made));
            return new Stage(made);
        }

        /// <summary>The names of its actors, languages, cues and so on, in the order of their indices.</summary>
        public string[] Names(ShotlistList list)
        {
            uint count;
            Check(C.shotlist_film_count(Raw, (uint)list, &count));
            var names = new string[count];
            for (uint index = 0; index < count; index++)
            {
                byte* name;
                Check(C.shotlist_film_name(Raw, (uint)list, index, &name));
                names[index] = Text(name)!;
            }
            return names;
        }
    }
}
