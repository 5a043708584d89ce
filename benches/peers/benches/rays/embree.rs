//! Embree 3, given a map's solid voxels as merged quads.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{c_char, c_void};

use glam::{IVec3, Vec3, Vec4};
use loftworks_voxel::{Point, Voxel};

type Handle = *mut c_void;

#[repr(C, align(16))]
struct RtcRay {
    origin: [f32; 3],
    near: f32,
    direction: [f32; 3],
    time: f32,
    far: f32,
    mask: u32,
    id: u32,
    flags: u32,
}

#[repr(C)]
struct RtcContext {
    flags: u32,
    filter: Handle,
    instance: u32,
}

/// Embree hands a filter the pointer that it was given, so the filter can reach what follows the context.
#[repr(C)]
struct ContextWithBlocker {
    context: RtcContext,
    quad: u32,
}

#[repr(C)]
struct RtcHit {
    normal: [f32; 3],
    uv: [f32; 2],
    quad: u32,
}

#[repr(C)]
struct RtcFilterArguments {
    valid: *mut i32,
    user_data: Handle,
    context: *mut ContextWithBlocker,
    ray: *mut RtcRay,
    hit: *const RtcHit,
    count: u32,
}

type RtcFilter = unsafe extern "C" fn(*const RtcFilterArguments);

const QUADS: u32 = 1;
const HIGH_QUALITY: u32 = 2;
const INDEX_BUFFER: u32 = 0;
const VERTEX_BUFFER: u32 = 1;
const UINT4: u32 = 0x5004;
const FLOAT3: u32 = 0x9003;

#[link(name = "embree3")]
unsafe extern "C" {
    fn rtcNewDevice(config: *const c_char) -> Handle;
    fn rtcNewScene(device: Handle) -> Handle;
    fn rtcSetSceneBuildQuality(scene: Handle, quality: u32);
    fn rtcNewGeometry(device: Handle, kind: u32) -> Handle;
    fn rtcSetNewGeometryBuffer(
        geometry: Handle,
        kind: u32,
        slot: u32,
        format: u32,
        stride: usize,
        count: usize,
    ) -> Handle;
    fn rtcSetGeometryOccludedFilterFunction(geometry: Handle, filter: Option<RtcFilter>);
    fn rtcCommitGeometry(geometry: Handle);
    fn rtcAttachGeometry(scene: Handle, geometry: Handle) -> u32;
    fn rtcCommitScene(scene: Handle);
    fn rtcOccluded1(scene: Handle, context: *mut ContextWithBlocker, ray: *mut RtcRay);
}

pub struct Embree {
    scene: Handle,
    /// The same quads, with a filter that notes which one stops a ray. Plain rays do not pay for it.
    noting_scene: Handle,
    /// The low and high corner of each quad.
    bounds: Vec<[Vec3; 2]>,
}

impl Embree {
    pub fn new(solid: &BTreeSet<[i32; 3]>) -> Self {
        // A hair wider, so that no side lies exactly on a ray that runs along it.
        const MARGIN: f32 = 1.0 / 64.0;
        let corners = merged_quads(solid);
        let bounds = corners.chunks(4).map(|quad| [Vec3::from(quad[0]) - MARGIN, Vec3::from(quad[2]) + MARGIN]);
        Self {
            scene: new_scene(&corners, None),
            noting_scene: new_scene(&corners, Some(note_blocker)),
            bounds: bounds.collect(),
        }
    }

    pub fn blocked(&self, from: Point, to: Point) -> bool {
        occluded(self.scene, from, to).is_some()
    }
}

/// Tests the last four quads that stopped a ray before it traces, by the box test with which Loftworks' sight does so.
pub struct EmbreeWithCache<'a> {
    embree: &'a Embree,
    /// For each axis, the low and high sides of four quads.
    sides: [[Vec4; 2]; 3],
    oldest: usize,
}

impl<'a> EmbreeWithCache<'a> {
    pub fn new(embree: &'a Embree) -> Self {
        Self { embree, sides: [[Vec4::splat(f32::MAX); 2]; 3], oldest: 0 }
    }

    #[inline(always)]
    pub fn blocked(&mut self, from: Point, to: Point) -> bool {
        if self.meets_cached_quad(from, to) {
            return true;
        }
        let Some(quad) = occluded(self.embree.noting_scene, from, to) else { return false };
        let [low, high] = self.embree.bounds[quad as usize];
        for (axis, [lows, highs]) in self.sides.iter_mut().enumerate() {
            lows[self.oldest] = low[axis];
            highs[self.oldest] = high[axis];
        }
        self.oldest = (self.oldest + 1) % 4;
        true
    }

    #[inline(always)]
    fn meets_cached_quad(&self, from: Point, to: Point) -> bool {
        let start = from.vector().as_vec3a();
        let per_unit = (to.vector().as_vec3a() - start).recip();
        let mut enter = Vec4::ZERO;
        let mut leave = Vec4::ONE;
        for (axis, [lows, highs]) in self.sides.iter().enumerate() {
            let one = (lows - start[axis]) * per_unit[axis];
            let other = (highs - start[axis]) * per_unit[axis];
            enter = enter.max(one.min(other));
            leave = leave.min(one.max(other));
        }
        enter.cmple(leave).any() && from != to
    }
}

fn new_scene(corners: &[[f32; 3]], filter: Option<RtcFilter>) -> Handle {
    let indices: Vec<u32> = (0..corners.len() as u32).collect();
    // SAFETY: each buffer is filled with exactly as much as it was made to hold.
    unsafe {
        let device = rtcNewDevice(c"threads=1".as_ptr());
        let scene = rtcNewScene(device);
        let geometry = rtcNewGeometry(device, QUADS);
        rtcSetSceneBuildQuality(scene, HIGH_QUALITY);
        rtcSetNewGeometryBuffer(geometry, VERTEX_BUFFER, 0, FLOAT3, 12, corners.len())
            .cast::<[f32; 3]>()
            .copy_from(corners.as_ptr(), corners.len());
        rtcSetNewGeometryBuffer(geometry, INDEX_BUFFER, 0, UINT4, 16, indices.len() / 4)
            .cast::<u32>()
            .copy_from(indices.as_ptr(), indices.len());
        if filter.is_some() {
            rtcSetGeometryOccludedFilterFunction(geometry, filter);
        }
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcCommitScene(scene);
        scene
    }
}

/// Accepts every hit, so that the trace still ends at the first that it finds.
unsafe extern "C" fn note_blocker(arguments: *const RtcFilterArguments) {
    // SAFETY: `occluded` traces one ray, whose hit has this layout, and its context is a `ContextWithBlocker`.
    unsafe { (*(*arguments).context).quad = (*(*arguments).hit).quad }
}

/// None if the ray is clear. Otherwise the quad that stops it, if the scene notes that.
#[inline]
fn occluded(scene: Handle, from: Point, to: Point) -> Option<u32> {
    let origin = from.vector().as_vec3().into();
    let direction = (to - from).as_vec3().into();
    let mut ray = RtcRay { origin, near: 0.0, direction, time: 0.0, far: 1.0, mask: u32::MAX, id: 0, flags: 0 };
    let context = RtcContext { flags: 0, filter: std::ptr::null_mut(), instance: u32::MAX };
    let mut context = ContextWithBlocker { context, quad: u32::MAX };
    // SAFETY: the scene is committed, and both structs begin with the layout of Embree 3's.
    unsafe { rtcOccluded1(scene, &mut context, &mut ray) };
    if ray.far < 0.0 { Some(context.quad) } else { None }
}

/// The outer faces, joined greedily into rectangles: four corners each.
fn merged_quads(solid: &BTreeSet<[i32; 3]>) -> Vec<[f32; 3]> {
    let mut planes: BTreeMap<(usize, i32), BTreeSet<(i32, i32)>> = BTreeMap::new();
    for &voxel in solid {
        for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
            if !solid.contains(&(IVec3::from(voxel) + IVec3::AXES[axis] * step).to_array()) {
                planes
                    .entry((axis, voxel[axis] + step.max(0)))
                    .or_default()
                    .insert((voxel[(axis + 1) % 3], voxel[(axis + 2) % 3]));
            }
        }
    }
    let mut corners = Vec::new();
    for ((axis, plane), mut faces) in planes {
        while let Some(&(u, v)) = faces.first() {
            let far_v = (v..).find(|&v| !faces.contains(&(u, v))).unwrap();
            let far_u = (u..).find(|&u| (v..far_v).any(|v| !faces.contains(&(u, v)))).unwrap();
            for u in u..far_u {
                for v in v..far_v {
                    assert!(faces.remove(&(u, v)));
                }
            }
            for (u, v) in [(u, v), (far_u, v), (far_u, far_v), (u, far_v)] {
                let corner =
                    IVec3::AXES[axis] * plane + IVec3::AXES[(axis + 1) % 3] * u + IVec3::AXES[(axis + 2) % 3] * v;
                corners.push((corner * Voxel::UNITS).as_vec3().into());
            }
        }
    }
    corners
}
