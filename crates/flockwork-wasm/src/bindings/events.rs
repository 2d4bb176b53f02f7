//! A world's events, for JavaScript.
