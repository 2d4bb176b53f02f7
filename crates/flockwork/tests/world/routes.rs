//! Routes are found wherever there is a way, and walkers get there.
