//! Two coins feed one scoreboard, whose handler emits a signal of its own.

use windback_signals::Bus;

#[derive(Default)]
struct Game {
    score: u32,
    lives: u32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut bus = Bus::<Game>::new();

    let bonus = bus.emitter::<()>("bonus");
    let extra_life = bus.receiver(|game, (): &()| game.lives += 1);
    bonus.connect(&extra_life)?;

    let scoreboard = bus.receiver(move |game, points: &u32| {
        game.score += points;
        if game.score % 100 < *points {
            bonus.emit(());
        }
    });
    let (gold, silver) = (bus.emitter("gold"), bus.emitter("silver"));
    gold.connect(&scoreboard)?;
    silver.connect(&scoreboard)?;

    let mut game = Game::default();
    for frame in 1..=4 {
        gold.emit(50);
        silver.emit(10);
        let calls = bus.deliver(&mut game)?;
        println!("frame {frame}: {calls} calls, score {}, extra lives {}", game.score, game.lives);
    }

    drop(scoreboard);
    println!("without the scoreboard, gold is connected: {}", gold.is_connected());
    Ok(())
}
