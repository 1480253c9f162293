#nullable enable
using Shotlist.Native;

namespace Shotlist
{
    // Everything is in Shotlist's axes: right-handed, with +Y up and things facing −Z. Colours are linear.

    public struct Triple
    {
        public double X, Y, Z;

        public Triple(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        internal static unsafe Triple Of(double* parts) => new Triple(parts[0], parts[1], parts[2]);
    }

    public struct Rotation
    {
        public double X, Y, Z, W;

        public Rotation(double x, double y, double z, double w) => (X, Y, Z, W) = (x, y, z, w);
    }

    /// <summary>It is laid out as the library's own pose is.</summary>
    public unsafe struct Pose
    {
        public Triple Position;
        public Rotation Rotation;

        public Pose(Triple position, Rotation rotation) => (Position, Rotation) = (position, rotation);

        /// <summary>The same pose in an engine's axes and units.</summary>
        public Pose To(ShotlistEngine engine)
        {
            var pose = Native;
            C.shotlist_pose_to_engine((uint)engine, &pose, &pose);
            return Of(pose);
        }

        /// <summary>An engine's pose, in Shotlist's axes and units.</summary>
        public Pose From(ShotlistEngine engine)
        {
            var pose = Native;
            C.shotlist_pose_from_engine((uint)engine, &pose, &pose);
            return Of(pose);
        }

        internal static Pose Of(ShotlistPose pose) => *(Pose*)&pose;

        internal ShotlistPose Native
        {
            get
            {
                var pose = this;
                return *(ShotlistPose*)&pose;
            }
        }
    }

    /// <summary>The camera. <c>Fov</c> is vertical, and a <c>Focus</c> of 0 is infinity.</summary>
    public struct View
    {
        public Pose Pose;
        public double Fov, Near, Focus, FNumber;
    }

    /// <summary>What an update asks of the game's camera. The last one that has it gives the game's own view back.</summary>
    public struct Showing
    {
        public bool HasCamera, Cut, Busy;
        /// <summary>The film's share of the view: between 0 and 1 while it blends with the game.</summary>
        public double Share;
        public View View;
    }

    public struct Actor
    {
        public Pose Pose;
        public Triple Scale;
        /// <summary><c>Live</c> says that the game moves it in this shot.</summary>
        public bool Visible, Live;
    }

    /// <summary>What an actor is drawn as. <c>File</c> is null for a shape, and <c>Mount</c> turns a model to face forward.</summary>
    public struct Body
    {
        public string? File;
        public Pose Mount;
        public int NodeCount, MorphCount;
    }

    /// <summary>A node's place in its parent, in the axes of the model's file. It is laid out as the library's own is.</summary>
    public struct NodePose
    {
        internal uint size;
        public bool Visible;
        public Pose Pose;
        public Triple Scale;
    }

    /// <summary>It has the numbers of both of the library's lists of kinds.</summary>
    public enum EventKind : uint
    {
        Cut, Cue, Marker, End, Hold, Release, Missing, Finished, Skipped, Stopped, Abandoned,
        Line = ShotlistStoryKind.Line, Offer, Choice,
    }

    /// <summary><c>Actor</c> is an index, or -1. <see cref="Player.Datum"/> gives the items of a cue's data.</summary>
    public struct FilmEvent
    {
        public EventKind Kind;
        public string Name;
        public double Time, Strength;
        public int Actor, DataCount;
    }

    /// <summary>One thing for the engine to do. <c>Id</c> is an actor's index, or a number for one playing of a sound.</summary>
    public struct Change
    {
        public ShotlistChangeKind Kind;
        public int Id;
        /// <summary>The actor's name, or the sound's file or id; and the sound's bus.</summary>
        public string? Name, Bus;
        public bool Looped;
        public double Position, Gain, Rate;
    }

    /// <summary>What lies over the picture, faded by the film's share of it.</summary>
    public struct Look
    {
        /// <summary>Plain text, never markup.</summary>
        public string Subtitles;
        public Triple FadeColor;
        /// <summary><c>Fov</c> is for a camera that fills the display, and has the bars painted over it.</summary>
        public double Fade, Stops, Fov;
        /// <summary>The part of the display between the bars, in pixels.</summary>
        public double Left, Top, Width, Height;
    }
}
