//! Worlds and runs at the limits of size.
