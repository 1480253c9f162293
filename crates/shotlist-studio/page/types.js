// What the server sends, and what it accepts. Times are seconds of film time; marks are shares of the frame.

/**
 * @typedef {{file: number, path: (string | number)[]}} Target A value in one of the film's files.
 * @typedef {[number, number]} Mark
 * @typedef {[number, number, number]} Point
 * @typedef {{kind: string} & Record<string, unknown>} Edit See `Edit` in `src/edit/mod.rs`.
 *
 * @typedef {{message: string, hint: string, file: string, line: number, severity: "error" | "warning"}} Fault
 * @typedef {Fault & {code: string, frame: number, shot: string}} Finding
 *
 * @typedef {object} Status
 * @property {number} serial
 * @property {number | null} version The last one that worked.
 * @property {string} file
 * @property {string[]} files
 * @property {Fault[]} faults
 * @property {string | null} undo
 * @property {string | null} redo
 * @property {{track: boolean, frames: boolean}} reference
 *
 * @typedef {{file: string, line: number, removed: string[], added: string[]}} Diff
 * @typedef {{version: number, label: string, note: string | null, diffs: Diff[], status: Status}} Outcome
 *
 * @typedef {{name: string, start: number, end: number, target: Target, fixed?: boolean}} Span
 * @typedef {Span & {first: number, mix: number}} Shot `first` is its first frame.
 * @typedef {{time: number, target: Target, at: Target}} Key
 *
 * @typedef {object} Outline
 * @property {number} version
 * @property {string} title
 * @property {[number, number]} rate
 * @property {number} aspect
 * @property {number} length
 * @property {number} frames
 * @property {Shot[]} shots
 * @property {{name: string, target: Target, entries: Key[]}[]} cues
 * @property {Span[]} titles
 * @property {Span[]} sounds
 * @property {{name: string, entries: Key[]}[]} effects
 * @property {string} mix Changes when the sound does.
 *
 * @typedef {{from: number, to: number, levels: number[][]}} Levels
 * @typedef {{index: number, owner: string, property: string, wide: boolean, target: Target, keys: Key[]}} Track
 *
 * @typedef {object} Handle
 * @property {"beat" | "mark"} kind
 * @property {string} name
 * @property {Mark} mark
 * @property {number | null} time
 * @property {Target} target
 * @property {Target} [select]
 * @property {number} [range]
 * @property {string | null} [knot]
 * @property {boolean} [mirrored]
 *
 * @typedef {object} Detail One shot.
 * @property {number} version
 * @property {number} index
 * @property {{index: number, name: string, staged: boolean, marks: (Mark | null)[], points: (Point | null)[]}[]} actors
 * @property {Point[]} camera
 * @property {Track[]} tracks
 * @property {Handle[]} handles
 * @property {(Mark | null)[]} reference
 *
 * @typedef {object} Actor
 * @property {number} index
 * @property {string} name
 * @property {boolean} visible
 * @property {boolean} seen Whether any of it is in the frame.
 * @property {boolean} rig
 * @property {Point} position
 * @property {Mark | null} mark
 * @property {number} range
 * @property {number} width
 * @property {Target | null} target
 *
 * @typedef {object} Instant The numbers behind one picture.
 * @property {number} shot
 * @property {{position: Point, angles: Point, corners: Point[]}} camera
 * @property {{fov: number, focal: number, f_number: number, focus: number | null, exposure: number}} lens
 * @property {Actor[]} actors
 * @property {[string, number][]} signals
 * @property {[string, number][]} effects
 * @property {{subject: {mark: Mark, size: Mark} | null, landmarks: Record<string, Mark>} | null} reference
 *
 * @typedef {{version: number, frame: number, instant: Instant, image: ImageData}} Picture
 *
 * @typedef {{name: string, logarithmic: boolean, samples: number[], keys: {value: number, target: Target | null}[]}} Part
 * @typedef {{from: number, to: number, beats: boolean, mirrored: boolean, parts: Part[]}} Curve
 *
 * @typedef {object} Field
 * @property {"text" | "number" | "flag" | "vector" | "list" | "table"} kind
 * @property {string | null} text
 * @property {number} count
 * @property {(Field & {step: string | number})[] | null} children
 * @typedef {Field & {file: string, line: number, lines: number, version: number}} Fields
 *
 * @typedef {{label: string, target: Target, actor?: string}} Selection
 */

export {};
