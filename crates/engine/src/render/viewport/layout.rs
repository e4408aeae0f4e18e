//! Lays the viewports of every world out, in the window and in pictures.

use windback_render::PixelRect;

use super::cast::{Cast, Member};
use super::{Aim, Pane, Screen, within};
use crate::content::Picture;
use crate::ecs::{Entity, World};
use crate::math::{UVec2, Vec2};
use crate::reflect::unknown_name;
use crate::resources::Ref;
use crate::runtime::{Flow, OwnWorld, resource_in, simulations};

/// A larger picture would take gigabytes to draw.
const LONGEST_SIDE: f32 = 8192.0;

/// Where each viewport lies, and where the pointer leads.
///
/// It is worked out from the presentation when it is asked for, in `update` or a stage of the
/// frame, and needs no GPU. To have the simulation act on a ray, send that as a command.
///
/// ```
/// # use windback::prelude::*;
/// # #[derive(Reflect, Default)]
/// # struct Shoot { from: Vec3, along: Vec3 }
/// fn update(cx: &mut Context) -> Result {
///     let ray = Viewports::of(cx.world()).pointer().map(|aim| aim.ray);
///     if let Some(ray) = ray.filter(|_| cx.action("shoot").pressed()) {
///         cx.send(&Shoot { from: ray.origin, along: ray.direction })?;
///     }
///     Ok(())
/// }
/// ```
pub struct Viewports<'a> {
    pub(super) presentation: &'a World,
    /// For each open world, the shown one first.
    pub(super) casts: Vec<Cast<'a>>,
    /// The window, and then each picture.
    pub(in crate::render) sheets: Vec<Sheet<'a>>,
    /// Why a viewport is not drawn as it asks.
    pub(in crate::render) problems: Vec<String>,
}

/// What panes are laid on.
pub(in crate::render) struct Sheet<'a> {
    /// With the world whose name it is. The window has none.
    pub(in crate::render) picture: Option<(usize, &'a Ref<Picture>)>,
    pub(in crate::render) size: UVec2,
    /// The lowest first.
    pub(in crate::render) panes: Vec<Pane<'a>>,
    scale_factor: f32,
}

impl<'a> Sheet<'a> {
    /// A pane that covers it, and shows nothing.
    fn ground(&self) -> Pane<'a> {
        let (size, rect) = (self.size, PixelRect::of_size(self.size));
        let (key, viewport, world, shot) = Default::default();
        let (area, clip, scale_factor) = (rect, rect, self.scale_factor);
        Pane { key, viewport, world, shot, size, scale_factor, area, rect, clip, opacity: 1.0 }
    }

    pub(super) fn at(&self, point: Vec2) -> Option<Aim<'_>> {
        topmost(&self.panes, point)
    }
}

fn topmost<'a>(panes: &'a [Pane<'a>], point: Vec2) -> Option<Aim<'a>> {
    panes.iter().rfind(|pane| pane.stops(point))?.aim(point).filter(Aim::is_on_picture)
}

impl<'a> Viewports<'a> {
    /// Those of the presentation, as it is now. A simulated world has none to ask about.
    pub fn of(presentation: &'a World) -> Self {
        let size = presentation.singleton::<Screen>().map_or(UVec2::ZERO, |screen| screen.size);
        Self::in_window(presentation, size)
    }

    pub(in crate::render) fn in_window(presentation: &'a World, size: UVec2) -> Self {
        let casts = simulations(presentation).enumerate().map(|(index, (name, simulation))| {
            Cast::new(name, simulation, (index == 0).then_some(presentation))
        });
        let scale_factor = presentation.singleton().map_or(1.0, |it: &Screen| it.scale_factor);
        let sheets = vec![Sheet { picture: None, size, panes: Vec::new(), scale_factor }];
        let mut all = Self { presentation, casts: casts.collect(), sheets, problems: Vec::new() };
        let Some(shown) = all.casts.first() else { return all };
        let shot = shown.free_camera.map(|(camera, pose)| (camera.cloned(), pose));
        let own = Pane { world: Some((0, shown.name)), shot, ..all.sheets[0].ground() };
        all.sheets[0].panes.push(own.clone());
        all.place_within(0, &own, 0, None, &[0]);

        // A picture may show a further world, which has pictures of its own.
        let mut done = Vec::new();
        while let Some(world) =
            (0..all.casts.len()).find(|world| !done.contains(world) && all.shows(*world))
        {
            done.push(world);
            all.place_pictures(world);
        }
        all
    }

    /// The window's own view, and then the viewports in the window, the lowest first.
    pub fn panes(&self) -> &[Pane<'a>] {
        &self.sheets[0].panes
    }

    /// The pane of an active viewport of the presentation or the shown world, or with `None` the
    /// window's own view.
    pub fn pane(&self, viewport: impl Into<Option<Entity>>) -> Option<&Pane<'a>> {
        let shown = self.casts.first()?.simulation.singleton().copied();
        let wanted = viewport.into().map(|node| (shown, node));
        let mut all = self.sheets.iter().flat_map(|sheet| &sheet.panes);
        all.find(|pane| pane.key.last() == wanted.as_ref())
    }

    /// Where a point of the window leads, given in physical pixels. One on a bar leads nowhere.
    pub fn at(&self, point: Vec2) -> Option<Aim<'_>> {
        self.sheets[0].at(point)
    }

    /// Where the same point leads under a `see_through` viewport, for when nothing is hit in that.
    pub fn beneath(&self, aim: Aim<'_>) -> Option<Aim<'_>> {
        aim.pane.viewport.filter(|it| it.see_through)?;
        let point = aim.pane.rect.min.as_vec2() + aim.share * aim.pane.rect.size().as_vec2();
        let lower = self.sheets.iter().find_map(|Sheet { panes, .. }| {
            Some(&panes[..panes.iter().position(|it| std::ptr::eq(it, aim.pane))?])
        });
        topmost(lower?, point)
    }

    /// Where [the pointer](Screen::pointer) leads.
    pub fn pointer(&self) -> Option<Aim<'_>> {
        self.at(self.presentation.singleton::<Screen>()?.pointer?)
    }

    /// The point of a 2D world that is under [the pointer](Screen::pointer), if a 2D camera's
    /// picture is there. [`pointer`](Self::pointer) also tells which world.
    pub fn pointer_2d(&self) -> Option<Vec2> {
        self.pointer()?.position_2d
    }

    /// Whether a 3D camera shows the world of this name.
    pub(crate) fn shows_in_3d(&self, world: &str) -> bool {
        let mut all = self.sheets.iter().flat_map(|sheet| &sheet.panes);
        all.any(|pane| pane.shot.is_some() && !pane.is_2d() && pane.world() == Some(world))
    }

    /// Whether that world's canvas may be drawn: by a 2D camera, or for want of any camera.
    pub(in crate::render) fn shows_canvas(&self, world: usize) -> bool {
        let mut all = self.sheets.iter().flat_map(|sheet| &sheet.panes);
        all.any(|pane| pane.is_2d() && pane.world.is_some_and(|(shown, _)| shown == world))
            || (world == 0 && matches!(self.panes(), [own] if own.shot.is_none()))
    }

    /// Whether any pane shows the world that has this place among the open ones.
    pub(in crate::render) fn shows(&self, world: usize) -> bool {
        let mut all = self.sheets.iter().flat_map(|sheet| &sheet.panes);
        all.any(|pane| pane.world.is_some_and(|(shown, _)| shown == world))
    }

    fn place_pictures(&mut self, home: usize) {
        for member in self.casts[home].viewports.clone() {
            let Some(name) = &member.viewport.picture else { continue };
            let resources = self.casts[home].resources();
            let size = match resources.and_then(|it| resource_in(self.presentation, it, name)) {
                Some(Ok(picture)) => at_most(picture.size.as_vec2()),
                Some(Err(error)) => {
                    self.complain(home, member.node, error);
                    continue;
                }
                None => continue,
            };
            let picture = Some((home, name));
            let sheet = self.sheets.iter().position(|sheet| sheet.picture == picture);
            let sheet = sheet.unwrap_or_else(|| {
                self.sheets.push(Sheet { picture, size, panes: Vec::new(), scale_factor: 1.0 });
                self.sheets.len() - 1
            });
            self.place(sheet, &self.sheets[sheet].ground(), home, member, &[home]);
        }
    }

    /// Places the viewports of the world `home` that are directly below `parent`, or below none.
    fn place_within(
        &mut self,
        sheet: usize,
        outer: &Pane<'a>,
        home: usize,
        parent: Option<Entity>,
        entered: &[usize],
    ) {
        for index in 0..self.casts[home].viewports.len() {
            let member = self.casts[home].viewports[index];
            if member.parent == parent && member.viewport.picture.is_none() {
                self.place(sheet, outer, home, member, entered);
            }
        }
    }

    /// `entered` holds the worlds whose viewports this one lies within, so that none is entered twice.
    fn place(
        &mut self,
        sheet: usize,
        outer: &Pane<'a>,
        home: usize,
        member: Member<'a>,
        entered: &[usize],
    ) {
        let Member { node, viewport, shot, .. } = member;
        if let Some(named) = viewport.camera.filter(|_| shot.is_none()) {
            self.complain(home, node, self.casts[home].lacks_camera(named));
        }
        let world = self.world_of(home, member);
        let has_camera = shot.is_some() || viewport.camera.is_some();
        let area = viewport.area.pixels(outer.rect, self.sheets[sheet].scale_factor);
        let rect = viewport.resize.fit(area);
        let scale = within(viewport.scale, 0.01, 4.0, 1.0);
        let size = at_most(rect.size().as_vec2() * scale);
        let shot = world.and_then(|it| if has_camera { shot } else { self.casts[it].free_camera });
        let shot = shot.map(|(camera, pose)| {
            let mut camera = camera.cloned();
            viewport.resize.adapt(&mut camera, size.x as f32 / size.y as f32);
            (camera, pose)
        });
        let pane = Pane {
            key: [&outer.key[..], &[(self.casts[home].simulation.singleton().copied(), node)]]
                .concat(),
            viewport: Some(viewport),
            world: world.map(|world| (world, self.casts[world].name)),
            shot,
            size,
            scale_factor: self.sheets[sheet].scale_factor * scale,
            area,
            rect,
            clip: outer.rect.intersection(outer.clip),
            opacity: outer.opacity * within(viewport.opacity, 0.0, 1.0, 1.0),
        };
        let panes = &mut self.sheets[sheet].panes;
        panes.push(pane.clone());
        let count = panes.len();

        // To a world that it shows by that world's own cameras, it is as the window.
        if let Some(inner) = world.filter(|it| !has_camera && !entered.contains(it)) {
            self.place_within(sheet, &pane, inner, None, &[entered, &[inner]].concat());
        }
        self.place_within(sheet, &pane, home, Some(node), entered);
        let is_empty = self.sheets[sheet].panes.len() == count && pane.shot.is_none();
        if let Some(world) = world.filter(|_| is_empty && !has_camera) {
            self.complain(home, node, self.none_to_spare(world));
        }
    }

    /// `None` while that is not open.
    fn world_of(&mut self, home: usize, mut member: Member<'a>) -> Option<usize> {
        let cast = &self.casts[home];
        while member.viewport.world.is_none() && cast.get::<OwnWorld>(member.node).is_none() {
            match cast.viewports.iter().find(|it| Some(it.node) == member.parent) {
                Some(&parent) => member = parent,
                None => return Some(home),
            }
        }
        let find = |name: &str| self.casts.iter().position(|cast| cast.name == name);
        let problem = match &member.viewport.world {
            None if cast.simulation.contains(member.node) => {
                return find(cast.simulation.singleton::<Flow>()?.owned_by(member.node)?);
            }
            None => "a presentation node cannot own a world".into(),
            Some(name) if find(name).is_some() => return find(name),
            Some(_) if self.is_loading() => return None,
            Some(name) => unknown_name(name, "an open world", self.casts.iter().map(|it| it.name)),
        };
        self.complain(home, member.node, problem);
        None
    }

    pub(super) fn is_loading(&self) -> bool {
        let worlds = self.casts.iter().flat_map(Cast::worlds);
        worlds.filter_map(World::singleton).any(Flow::is_loading)
    }

    fn complain(&mut self, home: usize, node: Entity, cause: impl std::fmt::Display) {
        self.problems.push(self.casts[home].about(node, cause));
    }
}

/// Whole pixels of about this shape, one at least each way.
fn at_most(size: Vec2) -> UVec2 {
    (size * (LONGEST_SIDE / size.max_element()).min(1.0)).round().as_uvec2().max(UVec2::ONE)
}

impl std::fmt::Debug for Viewports<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.sheets.iter().flat_map(|sheet| &sheet.panes)).finish()
    }
}
