// What the preview panel and its page say to each other.

export interface Parameter {
  name: string;
  width: number;
  range: [number, number] | null;
}

/** The components of each parameter, by its name. */
export type Values = Record<string, number[]>;

export interface Frame {
  size: number;
  /** RGBA bytes from the top row down, in base64. */
  pixels: string;
  /** The value that each parameter after the first had. */
  values: Values;
  summary: string;
}

export type ToPage =
  | { kind: "frame"; id: string; parameters: Parameter[]; frame: Frame }
  | { kind: "error"; message: string };

export interface FromPage {
  size: number;
  values: Values;
}
