// Generated from the server's types by src/page_types.rs.

export type Actor = { index: number, name: string, visible: boolean,
/**
 * Whether any of it is in the frame.
 */
seen: boolean, rig: boolean, position: [number, number, number],
/**
 * Where its handles go, and its yaw there. For a character with actions, that is where it starts.
 */
home: [number, number, number], yaw: number, mark: [number, number] | null, range: number, width: number, target: Address | null, };

/**
 * A value in one of a film's files, which need not be written yet.
 */
export type Address = { file: number, path: (string | number)[], };

export type AssetKind = "model" | "sound" | "font";

export type Camera = { position: [number, number, number], angles: [number, number, number], corners: [[number, number, number], [number, number, number], [number, number, number], [number, number, number]],
/**
 * Its axes in those of its aim, which its `attitude` turns it from.
 */
turn: [[number, number, number], [number, number, number], [number, number, number]], };

export type Choice = { line: string,
/**
 * When it is offered, and when this route goes on from it.
 */
start: number, end: number,
/**
 * Each one's id and words.
 */
options: Array<[string, string]>, taken: string | null, };

export type Contents = {
/**
 * Each one's name and seconds.
 */
clips: Array<[string, number]>, nodes: Array<string>,
/**
 * A model's least and greatest corner.
 */
bounds: [[number, number, number], [number, number, number]] | null,
/**
 * Whether it has the bones to be a character.
 */
humanoid: boolean,
/**
 * A sound's seconds.
 */
length: number | null, };

export type Detail = { version: number, index: number, actors: Array<Trail>, camera: Array<[number, number, number]>, tracks: Array<Track>, handles: Array<Handle>, reference: Array<[number, number] | null>, waypoints: Array<Waypoint>,
/**
 * The other standard shots that could stand in its place.
 */
alternatives: Array<string>, };

/**
 * The lines of one file from the first that an edit changed to the last.
 */
export type Diff = { file: string, line: number, removed: Array<string>, added: Array<string>, };

/**
 * Times are seconds of film time, and `shot` and `track` are indices into the version that is edited.
 */
export type Edit = { "kind": "set", target: Address, text: string, plain: boolean, } | { "kind": "number", target: Address, value: number, step: number, } | { "kind": "remove", target: Address, } | { "kind": "beat", target: Address, mark: [number, number] | null, farther: number, mirrored: boolean, } | { "kind": "mark", target: Address, mark: [number, number], } | { "kind": "retime", moves: Array<[Address, number]>, } | { "kind": "span", target: Address, from: [number, number], to: [number, number], } | { "kind": "add-key", track: number, time: number, } | { "kind": "animate", target: Address, time: number, } | { "kind": "add-cue", name: string, time: number, } | { "kind": "camera-key", time: number, position: [number, number, number], angles: [number, number] | null, } | { "kind": "add-shot", after: number, } | { "kind": "split-shot", time: number, } | { "kind": "move-shot", shot: number, to: number, } | { "kind": "rename-shot", shot: number, name: string, } | { "kind": "add", things: Array<NewThing>, } | { "kind": "rename", target: Address, name: string, } | { "kind": "duplicate", target: Address, } | { "kind": "change-kind", target: Address, to: string, time: number, } | { "kind": "move-actor", actor: string, time: number, by: [number, number, number], turn: number, } | { "kind": "point", target: Address, point: [number, number, number], } | { "kind": "set-line", line: string, key: string, text: string, } | { "kind": "add-line", after: string | null, who: string, text: string, } | { "kind": "remove-line", line: string, } | { "kind": "pin-shot", shot: number, alternative: number | null, } | { "kind": "move-cut", shot: number, by: number, };

export type Fault = { message: string, hint: string, file: string, line: number, severity: "error" | "warning", };

export type Field = { kind: "text" | "number" | "flag" | "vector" | "list" | "table", text: string | null, count: number, children: Array<Field> | null,
/**
 * Its key or index in whatever holds it.
 */
step: string | number, };

/**
 * A field, with where it is written.
 */
export type Fields = { file: string, line: number, lines: number, version: number, kind: "text" | "number" | "flag" | "vector" | "list" | "table", text: string | null, count: number, children: Array<Field> | null,
/**
 * Its key or index in whatever holds it.
 */
step: string | number, };

export type Finding = { code: string, frame: number, shot: string | null, message: string, hint: string, file: string, line: number, severity: "error" | "warning", };

/**
 * A track, as the page plots it.
 */
export type Graph = { from: number, to: number, beats: boolean, mirrored: boolean, parts: Array<Part>, };

/**
 * A beat or a mark.
 */
export type Handle = { kind: "beat" | "mark", name: string, mark: [number, number], time: number | null, target: Address,
/**
 * What to select in its place.
 */
select: Address | null, actor: number | null, range: number | null, knot: string | null, mirrored: boolean,
/**
 * Whether the camera aims by it, which it does before its `attitude` turns it.
 */
aims: boolean, };

export type Instant = { shot: number, camera: Camera, lens: Lens, actors: Array<Actor>, signals: Array<[string, number]>, effects: Array<[string, number]>, reference: Measured | null,
/**
 * The point that the camera is looking at, if it names an actor.
 */
subject: [number, number, number] | null, };

/**
 * Something at one time: where it is written, and where that time is.
 */
export type Key = { time: number, target: Address, at: Address, };

export type Lens = { fov: number, focal: number, f_number: number, focus: number | null, exposure: number, };

export type Levels = { from: number, to: number, levels: Array<Array<number>>, };

export type Library = {
/**
 * Each file's path from the project's folder.
 */
files: Array<[string, AssetKind]>,
/**
 * Whether there are too many to list them all.
 */
partial: boolean,
/**
 * The way to the project's folder from the film's, which is empty or ends in a slash.
 */
prefix: string, };

/**
 * A line of the script, or an option after one.
 */
export type Line = { id: string,
/**
 * It is empty for an option.
 */
who: string,
/**
 * Its words as they are written in the language that is shown, and in the film's own.
 */
text: string, original: string,
/**
 * Its other keys.
 */
keys: { [key in string]: string },
/**
 * Each time that it is said on this route.
 */
spans: Array<[number, number]>, voice: string | null, file: string, line: number, };

/**
 * What was measured in one frame.
 */
export type Measured = { subject: SubjectBox | null, landmarks: { [key in string]: [number, number] }, };

export type Member = { name: string, target: Address, kind: "character" | "light" | "actor",
/**
 * The clips of its model.
 */
clips: Array<string>,
/**
 * The nodes of its model that have meshes, and whether each shows as the film starts.
 */
parts: Array<[string, boolean]>, actions: Array<Span>,
/**
 * A look that comes with an action or a line has no target.
 */
gaze: Array<Span>, };

export type Mend = "move" | "remove";

/**
 * A table from a form. In it, `{"$file": name}` is a file of the library, and `{"$time": seconds}` is a film time.
 */
export type NewThing = {
/**
 * A table, or a list if it has no name.
 */
to: Address, name: string | null, value: Record<string, unknown>, };

export type Outcome = { version: number, label: string, note: string | null, diffs: Array<Diff>, repairs: Array<Repair>, made: Address | null, status: Status, };

export type Outline = { version: number, title: string, rate: [number, number], aspect: number, length: number, frames: number, shots: Array<Shot>, cues: Array<Series>, titles: Array<Span>, sounds: Array<Span>, effects: Array<Series>,
/**
 * It changes when the sound does.
 */
mix: string, subtitles: Array<Span>, lines: Array<Line>, choices: Array<Choice>, actors: Array<Member>, characters: Array<[string, Address]>, paths: Array<[string, Address]>, languages: Array<string>, language: number | null, castings: Array<Array<[string, string]>>, places: Array<string>, };

export type Part = { name: string, logarithmic: boolean, samples: Array<number>, keys: Array<PartKey>, };

export type PartKey = { value: number, target: Address | null, };

/**
 * What is at a mark of a picture. With no actor there, the point is on the floor, or else a little way off.
 */
export type Pick = { actor: string | null, point: [number, number, number], };

export type PictureFacts = { version: number, frame: number, size: [number, number], instant: Instant, };

export type Progress = { done: number, frames: number, ready: boolean, fault: string | null, };

/**
 * Which kinds of reference there are.
 */
export type References = { track: boolean, frames: boolean, };

/**
 * Something that an edit has had to change too.
 */
export type Repair = { thing: string, file: string, line: number, change: string, };

/**
 * A cue or an effect.
 */
export type Series = { name: string, target: Address | null, entries: Array<Key>, };

export type Shot = {
/**
 * Its first frame.
 */
first: number,
/**
 * The seconds of its blend or dissolve.
 */
mix: number, directed: boolean, name: string, start: number, end: number, target: Address | null,
/**
 * Whether something else gives it its time.
 */
fixed: boolean, };

export type Span = { name: string, start: number, end: number, target: Address | null,
/**
 * Whether something else gives it its time.
 */
fixed: boolean, };

export type Status = { serial: number,
/**
 * The last one that worked.
 */
version: number | null, file: string, files: Array<string>, faults: Array<Fault>, undo: string | null, redo: string | null,
/**
 * Why the last edit can no longer be undone.
 */
blocked: string | null, reference: References, view: View, };

export type SubjectBox = { mark: [number, number], size: [number, number], };

export type Track = { index: number, owner: string, property: string,
/**
 * Whether it spans the film.
 */
wide: boolean, target: Address, keys: Array<Key>, };

/**
 * Where an actor goes, in the frame and in the world.
 */
export type Trail = { index: number, name: string, staged: boolean, marks: Array<[number, number] | null>, points: Array<[number, number, number] | null>, };

/**
 * Whatever is not given is as the command line had it.
 */
export type View = { language: string | null,
/**
 * An index into the film's `castings`.
 */
casting: number | null, place: string | null, route: Array<string> | null, };

/**
 * A point that a walk goes to or through.
 */
export type Waypoint = { actor: string, point: [number, number, number], target: Address, };
