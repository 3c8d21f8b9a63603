import "../import_cycle.sl";

const STEP = 1;
