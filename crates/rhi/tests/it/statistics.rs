//! What a submission reports.

use windback_rhi::*;

use crate::fixture::*;

#[test]
fn draws_are_counted() {
    let mut f = Fixture::new();
    let strip = f.device.pipeline(&f.desc.clone().topology(Topology::TriangleStrip)).unwrap();
    let mut list = f.ready();
    list.draw(0..6, 0..10).draw_indexed(3..6, 2..4).set_pipeline(strip).draw(0..5, 0..1).end_pass();
    let stats = f.device.submit(list.append(&mut f.begun()).end_pass()).unwrap();
    assert_eq!((stats.passes, stats.draw_calls), (2, 3));
    assert_eq!((stats.instances, stats.triangles), (13, 20 + 2 + 3));
    assert_eq!((stats.pipeline_changes, stats.bind_group_changes), (2, 1));
}

#[test]
fn uploads_and_creations_count_toward_the_next_submission_only() {
    let mut f = Fixture::new();
    let costs = |stats: Stats| (stats.bytes_uploaded, stats.objects_created, stats.objects_alive);
    let nothing = CommandList::new();
    let mut total = f.device.submit(&nothing).unwrap();
    assert_eq!(costs(total), (0, 7, 7));

    f.device.write_buffer(f.uniforms, 0, &[0; 16]).unwrap();
    f.device.write_texture(f.target.slice(1, 0), &[0; 32]).unwrap();
    f.device.write_buffer(f.uniforms, 1, &[0; 16]).unwrap_err();
    f.device.pipeline(&f.desc).unwrap();
    f.device.destroy(f.indices).unwrap();
    f.device.submit(&f.begun()).unwrap_err();
    let second = f.device.submit(&nothing).unwrap();
    assert_eq!(costs(second), (48, 0, 6));
    assert_eq!(costs(f.device.submit(&nothing).unwrap()), (0, 0, 6));

    total += second;
    assert_eq!(costs(total), (48, 7, 6));
}
