//! The header round a snapshot's payload. It is the same in every version.

use super::v5;
use crate::base::digest::Digest;
use crate::base::error::{Error, ErrorCode, Result};

const MAGIC: &[u8; 8] = b"FLOCKWRK";
/// The newest version that this release writes and reads.
pub const NEWEST_VERSION: u32 = v5::VERSION;
/// The magic number, the version, the payload's length and its checksum.
pub const HEADER_BYTES: usize = 8 + 4 + 8 + 8;

struct Header {
    version: u32,
    length: u64,
    checksum: u64,
}

fn checksum(payload: &[u8]) -> u64 {
    let mut digest = Digest::default();
    digest.bytes(payload);
    digest.finish()
}

/// Fills in the header. `bytes` starts with room for it, so that a large payload is not copied.
pub fn seal(mut bytes: Vec<u8>, version: u32) -> Vec<u8> {
    let (header, payload) = bytes.split_at_mut(HEADER_BYTES);
    let fields = [
        &MAGIC[..],
        &version.to_le_bytes(),
        &(payload.len() as u64).to_le_bytes(),
        &checksum(payload).to_le_bytes(),
    ];
    header.copy_from_slice(&fields.concat());
    bytes
}

/// Splits a snapshot into its header and its payload, if it is long enough to have both.
fn split(bytes: &[u8]) -> Option<(Header, &[u8])> {
    let rest = bytes.strip_prefix(MAGIC)?;
    let (version, rest) = rest.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (checksum, payload) = rest.split_first_chunk()?;
    let header = Header {
        version: u32::from_le_bytes(*version),
        length: u64::from_le_bytes(*length),
        checksum: u64::from_le_bytes(*checksum),
    };
    Some((header, payload))
}

/// The version and the payload of a snapshot whose header is in order.
pub fn open(bytes: &[u8]) -> Result<(u32, &[u8])> {
    let is_cut_within_magic = !bytes.is_empty() && MAGIC.starts_with(bytes);
    if !bytes.starts_with(MAGIC) && !is_cut_within_magic {
        return Err(Error::corrupt("This is not a Flockwork snapshot."));
    }
    let Some((header, payload)) = split(bytes) else {
        return Err(Error::corrupt("The snapshot is cut short."));
    };
    if header.version > NEWEST_VERSION {
        return Err(newer_version("snapshot", header.version, NEWEST_VERSION));
    }
    let length = payload.len() as u64;
    if length < header.length {
        let cause =
            format!("The snapshot is cut short: it holds {length} of {} bytes.", header.length);
        return Err(Error::corrupt(cause));
    }
    if header.version == 0 || length != header.length || checksum(payload) != header.checksum {
        return Err(Error::corrupt("The snapshot is damaged: its checksum does not match."));
    }
    Ok((header.version, payload))
}

/// Refuses a snapshot or a recording from a later release.
pub fn newer_version(what: &str, version: u32, newest: u32) -> Error {
    let cause = format!(
        "The {what} is of version {version}, and this release reads up to {newest}. Update Flockwork."
    );
    Error::new(ErrorCode::Version, cause)
}
