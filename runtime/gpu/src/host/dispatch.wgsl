// What the interpreters and the baked shaders share. The host puts `Value` before it, and checks
// every index: the shaders do not.
//
// A lane is the rows of one `Value`. A long program runs in pieces, one dispatch each, and between
// them its values wait in `scratch`.

struct Dispatch {
    first_lane: u32,
    lanes: u32,
    // The lanes in a column of `inputs` or `outputs`.
    column: u32,
    programs: u32,
    first_step: u32,
    steps: u32,
    is_last: u32,
    // The distance between the words of one program.
    stride: u32,
    inputs: u32,
    outputs: u32,
    // The slots that are not in `scratch` all along.
    saved_slots: u32,
}

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
// For each program, where its record starts in this table. Then the records.
@group(0) @binding(2) var<storage, read> table: array<u32>;
@group(0) @binding(3) var<storage, read> inputs: array<Value>;
@group(0) @binding(4) var<storage, read_write> outputs: array<Value>;
// A column for the previous result, then one for each slot.
@group(0) @binding(5) var<storage, read_write> scratch: array<Value>;

// Counted from the first of this dispatch.
var<private> lane: u32;

fn scratch_index(slot: u32) -> u32 {
    return (slot + 1u) * dispatch.lanes + lane;
}

fn column_index(column: u32) -> u32 {
    return column * dispatch.column + dispatch.first_lane + lane;
}

