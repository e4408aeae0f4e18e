//! Opening and closing the menu, its pages and its dialog.

use windback::prelude::*;

use crate::flight::Outfit;

/// On the node above the whole menu, so it hears the signals of every widget in that.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Menu {
    panel: Entity,
    /// The button that stands in for the panel while that is closed.
    opener: Entity,
    dialog: Entity,
}

impl Menu {
    fn show(&self, cx: &mut Context, is_open: bool) -> Result {
        cx.world_mut().set_active(self.panel, is_open)?;
        cx.world_mut().set_active(self.opener, !is_open)?;
        self.ask(cx, false)
    }

    fn ask(&self, cx: &mut Context, is_asking: bool) -> Result {
        Ok(cx.world_mut().set_active(self.dialog, is_asking)?)
    }
}

fn click(cx: &mut Context, volume: f32) -> Result {
    cx.play_sound(SoundEffect::new("click").with_bus(Bus::INTERFACE).with_volume(volume));
    Ok(())
}

impl Aspect for Menu {
    fn interface(interface: &mut Interface<Self>) {
        interface
            .handler("open", |menu, cx| menu.show(cx, true))
            .handler("close", |menu, cx| menu.show(cx, false))
            .handler("ask", |menu, cx| menu.ask(cx, true))
            .handler("dismiss", |menu, cx| menu.ask(cx, false))
            .handler("quit", |_, cx| {
                cx.exit();
                Ok(())
            })
            .handler_with("rename", |_, cx, name: &String| {
                Ok(cx.send(&Outfit { name: Some(name.clone()), color: None })?)
            })
            .on(PRESSED, |_, cx, ()| click(cx, 1.0))
            .on(TOGGLED, |_, cx, _| click(cx, 1.0))
            .on(FOCUSED, |_, cx, ()| click(cx, 0.35));
    }

    fn update(&mut self, cx: &mut Context) -> Result {
        if cx.action("menu").pressed() {
            self.show(cx, cx.world().has::<Inactive>(self.panel))?;
        }
        Ok(())
    }
}

/// On a row of buttons, each of which shows the child of `pages` in the same place.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Tabs {
    pages: Entity,
}

impl Tabs {
    fn choose(&mut self, cx: &mut Context, _: &()) -> Result {
        let (tabs, pages) = (cx.children().to_vec(), cx.world().children(self.pages).to_vec());
        for (tab, page) in tabs.into_iter().zip(pages) {
            let is_chosen = Some(tab) == cx.sender();
            cx.get_mut_at::<Button>(tab)?.style =
                if is_chosen { "primary" } else { "ghost" }.into();
            cx.world_mut().set_active(page, is_chosen)?;
        }
        cx.singleton_mut::<UiState>()?.set_scroll(self.pages, Vec2::ZERO);
        Ok(())
    }
}

impl Aspect for Tabs {
    fn interface(interface: &mut Interface<Self>) {
        interface.on(PRESSED, Self::choose);
    }
}
