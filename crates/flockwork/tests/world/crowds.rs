//! Crowds of walkers get past each other, and through doors.
