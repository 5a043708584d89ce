//! Embree 3, given a map's solid voxels as merged quads.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{c_char, c_void};

use glam::IVec3;
use loftworks_voxel::{Point, Voxel};

type Handle = *mut c_void;

#[repr(C, align(16))]
struct Ray {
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
struct Context {
    flags: u32,
    filter: Handle,
    instance: u32,
}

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
    fn rtcCommitGeometry(geometry: Handle);
    fn rtcAttachGeometry(scene: Handle, geometry: Handle) -> u32;
    fn rtcCommitScene(scene: Handle);
    fn rtcOccluded1(scene: Handle, context: *mut Context, ray: *mut Ray);
}

pub struct Embree(Handle);

impl Embree {
    pub fn new(solid: &BTreeSet<[i32; 3]>) -> Self {
        let corners = merged_quads(solid);
        let indices: Vec<u32> = (0..corners.len() as u32).collect();
        // SAFETY: each buffer is filled with exactly as much as it was made to hold.
        unsafe {
            let device = rtcNewDevice(c"threads=1".as_ptr());
            let (scene, geometry) = (rtcNewScene(device), rtcNewGeometry(device, QUADS));
            rtcSetSceneBuildQuality(scene, HIGH_QUALITY);
            rtcSetNewGeometryBuffer(geometry, VERTEX_BUFFER, 0, FLOAT3, 12, corners.len())
                .cast::<[f32; 3]>()
                .copy_from(corners.as_ptr(), corners.len());
            rtcSetNewGeometryBuffer(geometry, INDEX_BUFFER, 0, UINT4, 16, indices.len() / 4)
                .cast::<u32>()
                .copy_from(indices.as_ptr(), indices.len());
            rtcCommitGeometry(geometry);
            rtcAttachGeometry(scene, geometry);
            rtcCommitScene(scene);
            Self(scene)
        }
    }

    pub fn blocked(&self, from: Point, to: Point) -> bool {
        let (origin, direction) = (from.vector().as_vec3().into(), (to - from).as_vec3().into());
        let mut ray = Ray { origin, near: 0.0, direction, time: 0.0, far: 1.0, mask: u32::MAX, id: 0, flags: 0 };
        // SAFETY: the scene is committed, and both structs have the layout of Embree 3's.
        unsafe {
            rtcOccluded1(self.0, &mut Context { flags: 0, filter: std::ptr::null_mut(), instance: u32::MAX }, &mut ray)
        };
        ray.far < 0.0
    }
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
            (u..far_u).flat_map(|u| (v..far_v).map(move |v| (u, v))).for_each(|face| assert!(faces.remove(&face)));
            for (u, v) in [(u, v), (far_u, v), (far_u, far_v), (u, far_v)] {
                let corner =
                    IVec3::AXES[axis] * plane + IVec3::AXES[(axis + 1) % 3] * u + IVec3::AXES[(axis + 2) % 3] * v;
                corners.push((corner * Voxel::UNITS).as_vec3().into());
            }
        }
    }
    corners
}
