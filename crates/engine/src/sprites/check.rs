//! Finds the frames and clips that nodes name and their atlases lack.

use super::{Flipbook, Sprite};
use crate::content::{SpriteSheet, Tile, TileMap};
use crate::ecs::{Entity, World};
use crate::resources::{Ref, Resources};
use crate::scene::Tree;

/// Everything that would be logged if a world's sprites and tile maps were drawn: the faults of
/// their atlases, and each frame or clip that those lack. It needs no GPU, but without the feature
/// `render` it reads no image.
pub fn check_sprites(world: &World) -> Vec<String> {
    let Some(resources) = world.singleton::<Resources>() else { return Vec::new() };
    let mut faults = Vec::new();
    let mut check = |node, name: &Ref<SpriteSheet>, lacks: &dyn Fn(&SpriteSheet) -> Vec<String>| {
        let at_node = |cause| format!("{}: {cause}", world.path_of(node));
        let found = match resources.get(name) {
            Ok(sheet) => {
                let own = sheet.faults().iter().map(ToString::to_string);
                own.chain(lacks(&sheet).into_iter().map(at_node)).collect()
            }
            Err(error) => vec![at_node(error.to_string())],
        };
        for fault in found {
            if !faults.contains(&fault) {
                faults.push(fault);
            }
        }
    };
    for (node, sprite, book) in world.read::<(Entity, &Sprite, Option<&Flipbook>)>().iter() {
        if sprite.has_source() {
            check(node, &sprite.source, &|sheet| {
                frame_fault(sprite, sheet).into_iter().chain(clip_fault(book, sheet)).collect()
            });
        }
    }
    for (node, map) in world.read::<(Entity, &TileMap)>().iter() {
        if let Some(atlas) = &map.atlas {
            check(node, atlas, &|sheet| legend_faults(map, sheet).collect());
        }
    }
    faults
}

pub(super) fn frame_fault(sprite: &Sprite, sheet: &SpriteSheet) -> Option<String> {
    Some(format!("Sprite of \"{}\": {}", sprite.source, sheet.lacks_frame(&sprite.frame)?))
}

fn clip_fault(book: Option<&Flipbook>, sheet: &SpriteSheet) -> Option<String> {
    Some(format!("Flipbook: {}", sheet.lacks_clip(&book.filter(|it| !it.clip.is_empty())?.clip)?))
}

pub(super) fn legend_faults(map: &TileMap, sheet: &SpriteSheet) -> impl Iterator<Item = String> {
    map.legend.iter().filter_map(|(symbol, Tile { frame, clip, .. })| {
        let cause =
            clip.as_ref().map_or_else(|| sheet.lacks_frame(frame), |it| sheet.lacks_clip(it));
        Some(format!("TileMap's legend, {symbol:?}: {}", cause?))
    })
}
