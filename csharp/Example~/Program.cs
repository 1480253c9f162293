// Plays a cooked film at 32 pictures a second, and takes the last option of each choice after a second.
// It prints what it was shown as JSON, and writes the take, with which `shotlist sample` must show the same.
//   Example FILM.shotlist TAKE.toml

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using Shotlist;
using Shotlist.Native;

using var film = Film.LoadCooked(args[0], File.ReadAllBytes);
using var stage = film.Prepare();
using var player = new Player();
var names = stage.Names(ShotlistList.Actors);
var (actors, nodes, morphs) = (new Actor[names.Length], new NodePose[1024], new double[1024]);
var (events, seen, sounds) = (new List<FilmEvent>(1000), new HashSet<string?>(1000), 0);
var (waited, posed, framesWithGarbage, moved) = (0, 0, 0, 0.0);

player.Start(stage);
for (var tick = 0; ; tick++)
{
    var (before, known) = (GC.GetAllocatedBytesForCurrentThread(), seen.Count + events.Count);
    var showing = player.Update(tick / 32.0);
    while (player.NextEvent(out var happened)) events.Add(happened);
    while (player.NextChange(out var change))
    {
        seen.Add(change.Name);
        sounds += change.Kind == ShotlistChangeKind.StartSound ? 1 : 0;
        if (change.Kind == ShotlistChangeKind.Place) actors[change.Id] = player.Actor(change.Id);
        if (change.Kind != ShotlistChangeKind.Pose) continue;
        player.ReadPose(change.Id, nodes, morphs);
        (posed, moved) = (posed + 1, Math.Max(moved, Math.Abs(nodes[3].Pose.Rotation.X)));
    }
    if (!showing.Busy) break;
    seen.Add(player.Look(1920, 1080).Subtitles);
    // Only a text that is new may cost anything.
    var isNews = seen.Count + events.Count > known;
    framesWithGarbage += !isNews && GC.GetAllocatedBytesForCurrentThread() > before ? 1 : 0;

    if (tick % 16 == 0)
    {
        var placed = names.Zip(actors).ToDictionary(pair => pair.First, pair => Numbers(pair.Second.Pose));
        Console.WriteLine(JsonSerializer.Serialize(new { time = tick / 32.0, camera = Numbers(showing.View.Pose), fov = showing.View.Fov, actors = placed }));
    }
    if (player.OptionCount > 0 && ++waited % 32 == 0) player.Choose(player.Option(player.OptionCount - 1).Id);
}
File.WriteAllText(args[1], player.Take());
var story = events.Where(happened => happened.Kind >= EventKind.Line || happened.Kind == EventKind.Cue);
Console.WriteLine(JsonSerializer.Serialize(new { framesWithGarbage, posed, moved, sounds, events = story.Select(happened => $"{happened.Kind} {happened.Name}") }));

static double[] Numbers(Pose pose) =>
    new[] { pose.Position.X, pose.Position.Y, pose.Position.Z, pose.Rotation.X, pose.Rotation.Y, pose.Rotation.Z, pose.Rotation.W };
