// What a preview asks for and gets. The other side is ide/src/preview.rs.

export type Pair = [number, number];

/** The components of each parameter, by its path. */
export type Values = Record<string, number[]>;

export type Kind = "image" | "plot" | "strip" | "solid";

export interface Control {
  name: string;
  range: Pair | null;
  start: number[];
  isBool: boolean;
  doc: string;
}

export interface View {
  /** The point in the middle, where the whole picture is [0, 1]² with y up. */
  centre: Pair;
  zoom: number;
  /** From where a solid is seen, in radians: around and upwards. */
  turn: Pair;
}

export interface Wish extends View {
  /** The width. A long program gets a smaller picture of the same shape. */
  size: number;
  height: number;
  values: Values;
  paper: number[];
  /** Whether pixels that are not finite are magenta. */
  marks: boolean;
  /** The variable to draw in place of the result. */
  show?: string;
  /** Asks for a `Probe` of this pixel in place of a `Frame`. */
  probe?: Pair;
}

export interface Frame {
  kind: Kind;
  size: number;
  height: number;
  /** RGBA bytes from the top row down, in base64. */
  pixels: string;
  nonFinite: number;
  firstNonFinite: Pair | null;
  controls: Control[];
  /** The value that each control had. */
  values: Values;
  /** What `show` may name. */
  variables: string[];
  summary: string;
}

export interface Probe {
  /** All parameters, with the pixel's position. */
  inputs: Values;
  text: string;
  isFinite: boolean;
}

/** Why there is no frame. */
export interface Failure {
  error: string;
  /** Whether the host can go to its cause. */
  hasPlace: boolean;
}

/** Nothing, if an edit overtook the request. The host asks for a refresh in that case. */
export type Answer<T> = { ok: T } | Failure | undefined;

/** What a preview needs of the page or editor that it is in. */
export interface Host {
  draw(wish: Wish, signal: AbortSignal): Promise<Answer<Frame>>;
  probe(wish: Wish): Promise<Answer<Probe | null>>;
  save(png: Uint8Array<ArrayBuffer>): void;
  revealError(): void;
  /** Shows the values of the source for these inputs, or no longer. */
  inspect?(inputs: Values | null, seeksFault: boolean): void;
  remember?(state: State): void;
}

/** The choices of the user, which outlast a reload. */
export interface State {
  /** What they were made for. */
  subject: string;
  /** Only those that were changed: the rest follow their defaults through edits. */
  values: Values;
  view: View;
  /** `fill`, a size such as `1280x720`, or empty for what suits the kind. */
  shape: string;
  show: string;
}

/** What VS Code keeps of the panel through a reload. */
export interface Saved {
  state?: State;
  target?: { uri: string; id?: string };
}

export type ToPage =
  | { kind: "refresh"; subject: string; variable?: string }
  | { kind: "unpin" }
  | { kind: "answer"; serial: number; answer: Answer<unknown>; target: Saved["target"] };

export type FromPage =
  | { kind: "ready" | "revealError" }
  | { kind: "ask"; serial: number; wish: Wish }
  | { kind: "cancel"; serial: number }
  | { kind: "save"; png: Uint8Array }
  | { kind: "inspect"; inputs: Values | null; seeksFault: boolean };
