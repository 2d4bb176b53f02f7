//! Prints the JSON Schema of a scene.

fn main() {
    println!("{}", flockwork::boundary::schema());
}
