//! One type of resource from two kinds of description, a dependent, a change and a mistake.

use windback_resources::{Ref, ResourceError, Resources};

#[derive(Debug)]
struct Heights(Vec<f32>);

struct Ramp {
    steps: u16,
}

struct Scaled {
    source: Ref<Heights>,
    factor: f32,
}

fn main() -> Result<(), ResourceError> {
    let resources = Resources::new();
    resources.register(|ramp: &Ramp, cx| {
        println!("  building {}", cx.name());
        Ok(Heights((0..ramp.steps).map(f32::from).collect()))
    });
    resources.register(|scaled: &Scaled, cx| {
        println!("  building {}", cx.name());
        let source = cx.get(&scaled.source)?;
        Ok(Heights(source.0.iter().map(|height| height * scaled.factor).collect()))
    });
    resources.describe("hill", Ramp { steps: 3 });
    resources.describe("mountain", Scaled { source: Ref::new("hill"), factor: 100.0 });

    let mountain = Ref::<Heights>::new("mountain");
    println!("first use: {:?}", resources.get(&mountain)?);
    println!("second use: {:?}", resources.get(&mountain)?);

    resources.describe("hill", Ramp { steps: 5 });
    println!("version {}: {:?}", resources.version_of(&mountain), resources.get(&mountain)?);

    if let Err(error) = resources.get(&Ref::<Heights>::new("montain")) {
        println!("{error}");
    }

    drop(mountain);
    println!("freed {}", resources.collect());
    Ok(())
}
