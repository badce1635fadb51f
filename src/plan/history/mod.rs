//! The recent past of actors, in which a server judges a late shot: lag compensation.

mod recall;
pub(crate) mod record;
mod remember;
