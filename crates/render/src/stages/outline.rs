use windback_math::scalar;
use windback_rhi::{Blend, Format};

use crate::{
    Draw, FrameInfo, FrameTexture, Look, Outline, Result, ShaderFile, Stage, StageContext, Uses,
};

/// 1 on edges, or on the objects of the set.
const MARKS: FrameTexture =
    FrameTexture::new("outline_marks", Format::R8Unorm).with_look(Look::Grey);
/// How near the nearest mark in the same row is.
const ROWS: FrameTexture = FrameTexture::new("outline_rows", Format::R8Unorm).with_look(Look::Grey);

/// "outline": draws lines over the output, if the camera has `outline`.
#[derive(Clone, Debug)]
pub struct OutlineStage {
    edges: ShaderFile,
    mask: ShaderFile,
    stroke: ShaderFile,
}

impl Default for OutlineStage {
    fn default() -> Self {
        Self {
            edges: ShaderFile::own("outline_edges.wgsl"),
            mask: ShaderFile::own("outline_mask.wgsl"),
            stroke: ShaderFile::own("outline_stroke.wgsl"),
        }
    }
}

impl Stage for OutlineStage {
    fn name(&self) -> &str {
        "outline"
    }

    fn declare(&self, frame: &FrameInfo, uses: &mut Uses) {
        let Some(outline) = &frame.camera.outline else { return };
        if outline.width > 0.0 && outline.color.a > 0.0 {
            if outline.set.is_none() {
                uses.read(FrameTexture::LINEAR_DEPTH).read(FrameTexture::NORMAL);
            }
            uses.write(MARKS).write(ROWS).write(FrameTexture::OUTPUT);
        }
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        let Some(outline) = &cx.frame().camera.outline else { return Ok(()) };
        cx.begin_pass(&[MARKS])?;
        match &outline.set {
            Some(set) => cx.draw_set(set, &Draw::new(&self.mask).silhouette())?,
            None => self.mark_edges(cx, outline)?,
        }

        let settings = stroke_settings(outline);
        let stroke = Draw::new(&self.stroke).uniform(bytemuck::bytes_of(&settings));
        cx.begin_pass(&[ROWS])?;
        cx.draw_screen(&stroke.clone().flags(["ROWS"]).input(MARKS))?;
        cx.begin_pass(&[FrameTexture::OUTPUT])?;
        let stroke = stroke.input(ROWS).blend(Blend::PREMULTIPLIED);
        cx.draw_screen(&match outline.set {
            Some(_) => stroke.flags(["OUTSIDE"]),
            None if cx.light_flags().any(|flag| flag == "FOG") => {
                stroke.flags(["FOG"]).input(FrameTexture::LINEAR_DEPTH)
            }
            None => stroke,
        })
    }
}

impl OutlineStage {
    fn mark_edges(&self, cx: &mut StageContext<'_>, outline: &Outline) -> Result<()> {
        // Between unit normals at that angle. None are further apart than 2.
        let chord = 2.001 * scalar::sin(outline.crease_angle.max(0.02) * 0.5);
        let settings = [outline.depth_step, chord, 0.0, 0.0];
        let draw = Draw::new(&self.edges).uniform(bytemuck::bytes_of(&settings));
        cx.draw_screen(&draw.input(FrameTexture::LINEAR_DEPTH).input(FrameTexture::NORMAL))
    }
}

/// `Settings` in `outline_stroke.wgsl`.
fn stroke_settings(outline: &Outline) -> [[f32; 4]; 2] {
    let (reach, stretch, opacity) = match outline.set {
        Some(_) => (outline.width + 1.0, 0.0, outline.color.a),
        None => {
            // A line of less than a pixel is drawn as a fainter one of a whole pixel.
            let added = (outline.width - 1.0).max(0.0);
            let stretch = 1.0 - (added % 2.0 - 1.0).abs();
            (1.0 + (added - stretch) * 0.5, stretch, outline.color.a * outline.width.min(1.0))
        }
    };
    let color = outline.color.to_vec3().extend(1.0) * opacity;
    [color.into(), [reach, stretch, (reach + stretch).ceil() - 1.0, 0.0]]
}
