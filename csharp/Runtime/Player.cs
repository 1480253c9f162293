#nullable enable
using System;
using System.Runtime.InteropServices;
using Shotlist.Native;

namespace Shotlist
{
    /// <summary>The distance towards <c>to</c> of the first obstacle other than an actor, or a negative number.</summary>
    public delegate double Raycast(Triple from, Triple to, int subject);

    /// <summary>
    /// Plays stages by the game's clock. Use it from one thread at a time. A frame makes no garbage, apart from one string
    /// for each text the first time that it comes.
    /// </summary>
    public sealed unsafe class Player : Handle
    {
        static readonly C.shotlist_player_update_raycast_delegate castRay = CastRay;
        [ThreadStatic] static Player? updating;
        Exception? rayFailure;

        /// <summary>The game's walls, for live lines and <c>keep_in_view</c>.</summary>
        public Raycast? Raycast { get; set; }

        public Player() : base(Create()) { }

        static ulong Create()
        {
            ulong made;
            Succeeded(C.shotlist_player_new(&made));
            return made;
        }

        /// <summary>Says whether the game has an object of its own for an actor, in the films that start from now on.</summary>
        public void Bind(string actor, bool isBound = true) => Check(C.shotlist_player_bind(Raw, Name(actor), isBound));

        /// <summary>Stops whatever is playing. A blend of 0 is as the film says, and a negative one is a cut.</summary>
        public void Start(Stage stage, double blendIn = 0, double blendOut = 0, ShotlistAtEnd atEnd = ShotlistAtEnd.Finish)
        {
            var how = Sized<ShotlistReel>();
            (how.blend_in, how.blend_out, how.at_end) = (blendIn, blendOut, (uint)atEnd);
            Check(C.shotlist_player_start(Raw, stage.Raw, &how));
            GC.KeepAlive(stage);
        }

        /// <summary>Tells it the game's own camera: before starting, and before each update if that moves.</summary>
        public void SetGameplay(Pose camera, double fov)
        {
            var view = Sized<ShotlistView>();
            (view.camera, view.fov) = (camera.Native, fov);
            Check(C.shotlist_player_set_gameplay(Raw, &view));
        }

        /// <summary>Tells it where a live actor is.</summary>
        public void Report(string actor, double now, Pose pose)
        {
            var native = pose.Native;
            Check(C.shotlist_player_report(Raw, Name(actor), now, &native));
        }

        /// <summary>Moves to the game's time. Call it once for each picture, and then take its changes and events.</summary>
        public Showing Update(double now)
        {
            var (showing, view, outer) = (Sized<ShotlistShowing>(), Sized<ShotlistView>(), updating);
            (updating, rayFailure) = (this, null);
            var status = C.shotlist_player_update(Raw, now, castRay, null, &showing);
            updating = outer;
            Check(status);
            if (rayFailure != null) throw new InvalidOperationException("the game's raycast failed", rayFailure);
            if (showing.has_camera) Check(C.shotlist_player_view(Raw, &view));
            var own = new View { Pose = Pose.Of(view.camera), Fov = view.fov, Near = view.near_clip, Focus = view.focus, FNumber = view.f_number };
            return new Showing { HasCamera = showing.has_camera, Cut = showing.cut, Busy = showing.busy, Share = showing.share, View = own };
        }

        [MonoPInvokeCallback(typeof(C.shotlist_player_update_raycast_delegate))]
        static double CastRay(void* user, double* from, double* to, uint subject)
        {
            var player = updating!;
            // An exception must not unwind through the library.
            try
            {
                return player.Raycast?.Invoke(Triple.Of(from), Triple.Of(to), (int)subject) ?? -1;
            }
            catch (Exception failure)
            {
                player.rayFailure = failure;
                return -1;
            }
        }

        /// <summary>Takes the next thing that the last update asks of the engine.</summary>
        public bool NextChange(out Change change)
        {
            var own = Sized<ShotlistChange>();
            var isThere = Check(C.shotlist_player_change(Raw, &own));
            change = new Change
            {
                Kind = (ShotlistChangeKind)own.kind, Id = (int)own.id, Name = Text(own.name), Bus = Text(own.bus),
                Looped = own.looped, Position = own.position, Gain = own.gain, Rate = own.rate,
            };
            return isThere;
        }

        /// <summary>Takes the oldest event. Each comes once.</summary>
        public bool NextEvent(out FilmEvent happened)
        {
            var own = Sized<ShotlistStoryEvent>();
            var isThere = Check(C.shotlist_player_next(Raw, &own));
            happened = new FilmEvent
            {
                Kind = (EventKind)own.kind, Name = Text(own.name) ?? "", Time = own.time, Strength = own.strength,
                Actor = own.actor, DataCount = (int)own.data_count,
            };
            return isThere;
        }

        /// <summary>An item of the last event's data. A flag's number is 1 or 0.</summary>
        public (string Name, string Text, double Number) Datum(int index)
        {
            var own = Sized<ShotlistDatum>();
            Check(C.shotlist_player_datum(Raw, (uint)index, &own));
            return (Text(own.name)!, Text(own.text)!, own.number);
        }

        public Actor Actor(int actor)
        {
            var own = Sized<ShotlistActor>();
            Check(C.shotlist_frame_actor(Raw, (uint)actor, &own));
            return new Actor { Pose = Pose.Of(own.pose), Scale = Triple.Of(own.scale), Visible = own.visible, Live = own.live };
        }

        public Body Body(int actor)
        {
            var own = Sized<ShotlistBody>();
            Check(C.shotlist_frame_body(Raw, (uint)actor, &own));
            return new Body { File = Text(own.file), Mount = Pose.Of(own.mount), NodeCount = (int)own.node_count, MorphCount = (int)own.morph_count };
        }

        /// <summary>A node of an actor's model, with its parent or -1. Match them with your own once.</summary>
        public (string Name, int Parent) Node(int actor, int index)
        {
            var own = Sized<ShotlistPart>();
            Check(C.shotlist_frame_node(Raw, (uint)actor, (uint)index, &own));
            return (Text(own.name)!, own.parent);
        }

        /// <summary>A morph target of an actor's model, with the node that it belongs to.</summary>
        public (string Name, int Node) Morph(int actor, int index)
        {
            var own = Sized<ShotlistPart>();
            Check(C.shotlist_frame_morph(Raw, (uint)actor, (uint)index, &own));
            return (Text(own.name)!, own.parent);
        }

        /// <summary>Fills in an actor's whole pose. <see cref="Body"/> says how long the lists must be.</summary>
        public void ReadPose(int actor, Span<NodePose> nodes, Span<double> morphs)
        {
            if (!nodes.IsEmpty) nodes[0].size = (uint)sizeof(NodePose);
            fixed (NodePose* first = nodes)
            fixed (double* weights = morphs)
                Check(C.shotlist_frame_pose(Raw, (uint)actor, (ShotlistNodePose*)first, (uint)nodes.Length, weights, (uint)morphs.Length));
        }

        /// <summary>What lies over the picture, on a display of some size. Ask only while the film has the camera.</summary>
        public Look Look(int width, int height)
        {
            var own = Sized<ShotlistLook>();
            Check(C.shotlist_player_look(Raw, (uint)width, (uint)height, &own));
            return new Look
            {
                Subtitles = Text(own.subtitles)!, FadeColor = Triple.Of(own.fade_color), Fade = own.fade, Stops = own.stops, Fov = own.fov,
                Left = own.opening[0], Top = own.opening[1], Width = own.opening[2], Height = own.opening[3],
            };
        }

        ShotlistTalk Talk()
        {
            var own = Sized<ShotlistTalk>();
            Check(C.shotlist_player_talk(Raw, &own));
            return own;
        }

        /// <summary>How many options are on offer: 0 unless a choice is waiting.</summary>
        public int OptionCount => (int)Talk().option_count;

        public bool IsSpeaking => Talk().speaking;

        public (string Id, string Text) Option(int index)
        {
            var own = Sized<ShotlistOption>();
            Check(C.shotlist_player_option(Raw, (uint)index, &own));
            return (Text(own.id)!, Text(own.text)!);
        }

        public void Choose(string option) => Check(C.shotlist_player_choose(Raw, Name(option)));

        /// <summary>Gives a film with <c>live = true</c> its next line. A <c>voice</c> needs its <c>seconds</c>.</summary>
        public void Say(string? who, string text, string? to = null, string? voice = null, double seconds = 0, bool untilTold = false)
        {
            var line = Sized<ShotlistLine>();
            (line.seconds, line.until_told) = (seconds, untilTold);
            line.who = Name(who);
            line.to = Name(to);
            fixed (byte* words = Utf8(text), sound = Utf8(voice))
            {
                line.text = words;
                line.voice = sound;
                Check(C.shotlist_player_say(Raw, &line));
            }
        }

        public void Hush() => Check(C.shotlist_player_hush(Raw));

        /// <summary>Jumps to the next choice, or else to the end. Story cues still fire.</summary>
        public void Skip() => Check(C.shotlist_player_skip(Raw));

        public void SkipLine() => Check(C.shotlist_player_skip_line(Raw));

        public void Stop() => Check(C.shotlist_player_stop(Raw));

        public void Pause() => Check(C.shotlist_player_pause(Raw));

        public void Resume() => Check(C.shotlist_player_resume(Raw));

        public void Seek(double seconds) => Check(C.shotlist_player_seek(Raw, seconds));

        /// <summary>What the game has reported and chosen, as text for <c>shotlist --take</c>.</summary>
        public string Take()
        {
            nuint needed;
            Check(C.shotlist_player_copy_take(Raw, null, 0, &needed));
            fixed (byte* text = new byte[needed])
            {
                Check(C.shotlist_player_copy_take(Raw, text, needed, &needed));
                return Marshal.PtrToStringUTF8((IntPtr)text);
            }
        }
    }
}
