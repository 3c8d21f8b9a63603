//! Search and verification of the shortest FMAG sequences.
