//! FMAG interpreter shaders and their wgpu host.
