//! Accuracy and cost checks of the standard library.
