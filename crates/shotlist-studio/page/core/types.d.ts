// The server's types, and the few that only the page has.
import type { Address, PictureFacts } from "./server.js";

export type * from "./server.js";

export type Mark = [number, number];
export type Point = [number, number, number];
export type Picture = PictureFacts & { image: ImageData };

/** A line goes by its id, and one of the director's shots by the playhead. Neither has a target. */
export type Selection = { label: string; target: Address | null; actor?: string; line?: string; shot?: boolean };
