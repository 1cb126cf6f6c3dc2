//! The register bytecode of Tack and its generator.
