//! Embree 3, given a map's solid voxels as merged quads.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{c_char, c_void};

use glam::{IVec3, Vec3};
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

/// Sixteen rays, with an array for each field.
#[repr(C, align(64))]
#[derive(Default)]
struct RtcRay16 {
    origin: [[f32; 16]; 3],
    near: [f32; 16],
    direction: [[f32; 16]; 3],
    time: [f32; 16],
    far: [f32; 16],
    mask: [u32; 16],
    id: [u32; 16],
    flags: [u32; 16],
}

#[repr(C, align(64))]
struct Valid([i32; 16]);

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

impl RtcRay {
    #[inline]
    fn new(from: Point, to: Point) -> Self {
        let (origin, direction) = (from.vector().as_vec3().into(), (to - from).as_vec3().into());
        Self { origin, near: 0.0, direction, time: 0.0, far: 1.0, mask: u32::MAX, id: 0, flags: 0 }
    }
}

impl RtcContext {
    #[inline]
    fn new(is_coherent: bool) -> Self {
        Self { flags: is_coherent.into(), filter: std::ptr::null_mut(), instance: u32::MAX }
    }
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
    fn rtcOccluded16(valid: *const Valid, scene: Handle, context: *mut RtcContext, rays: *mut RtcRay16);
    fn rtcOccluded1M(scene: Handle, context: *mut RtcContext, rays: *mut RtcRay, count: u32, stride: usize);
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

    /// `is_coherent` is Embree's hint that the rays run side by side.
    pub fn count_by_packets(&self, rays: &[[Point; 2]], is_coherent: bool) -> usize {
        let mut context = RtcContext::new(is_coherent);
        let mut blocked = 0;
        for rays in rays.chunks(16) {
            let mut packet = RtcRay16 { far: [1.0; 16], mask: [u32::MAX; 16], ..Default::default() };
            let mut valid = Valid([0; 16]);
            for (lane, &[from, to]) in rays.iter().enumerate() {
                valid.0[lane] = -1;
                for axis in 0..3 {
                    packet.origin[axis][lane] = from.vector()[axis] as f32;
                    packet.direction[axis][lane] = (to - from)[axis] as f32;
                }
            }
            // SAFETY: the scene is committed, and the structs have the layout of Embree 3's.
            unsafe { rtcOccluded16(&valid, self.scene, &mut context, &mut packet) };
            blocked += packet.far.iter().filter(|&&far| far < 0.0).count();
        }
        blocked
    }

    pub fn count_by_streams(&self, rays: &[[Point; 2]], is_coherent: bool) -> usize {
        self.find_by_streams(rays, is_coherent).into_iter().filter(|&is_blocked| is_blocked).count()
    }

    /// Whether each ray is blocked.
    pub fn find_by_streams(&self, rays: &[[Point; 2]], is_coherent: bool) -> Vec<bool> {
        let mut context = RtcContext::new(is_coherent);
        let mut stream = Vec::new();
        let mut blocked = Vec::with_capacity(rays.len());
        for rays in rays.chunks(256) {
            stream.clear();
            stream.extend(rays.iter().map(|&[from, to]| RtcRay::new(from, to)));
            // SAFETY: as above.
            unsafe {
                rtcOccluded1M(self.scene, &mut context, stream.as_mut_ptr(), stream.len() as u32, size_of::<RtcRay>())
            };
            blocked.extend(stream.iter().map(|ray| ray.far < 0.0));
        }
        blocked
    }

    /// The corners of the quad that stops a ray.
    #[inline]
    pub fn blocker(&self, from: Point, to: Point) -> Option<[Vec3; 2]> {
        occluded(self.noting_scene, from, to).map(|quad| self.bounds[quad as usize])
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
    let mut ray = RtcRay::new(from, to);
    let mut context = ContextWithBlocker { context: RtcContext::new(false), quad: u32::MAX };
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
