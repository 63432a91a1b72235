//! Prices a repeat in real bytes, by building the function that it would become.
//!
//! ```text
//! saving  =  the bytes of all its places  -  a call for each  -  the function
//! ```

use iced_x86::Register;
use rustc_hash::FxHashMap;

use super::body::{Body, CALL_BYTES};
use super::legality::Obstacle;
use super::parameter::{CARRIERS, Split};
use super::repeats::Offer;
use super::text::Text;
use crate::machine::{Location, MachineInst, RegisterSet};

#[derive(Clone, Debug)]
pub struct Candidate {
    /// In instructions.
    pub length: u32,
    /// In the order of the file. None overlaps another.
    pub sites: Vec<Site>,
    pub body: Body,
    /// The instruction in which the sites differ, and the register that takes the difference.
    pub parameter: Option<(u32, Register)>,
    pub body_bytes: u32,
}

#[derive(Clone, Debug)]
pub struct Site {
    /// In the text.
    pub start: u32,
    /// As the code was when the round began.
    pub at: Location,
    pub bytes: u32,
    /// Puts the parameter in its register.
    pub load: Option<MachineInst>,
    /// With the load.
    pub call_bytes: u32,
}

impl Candidate {
    /// What these starts of the offer would come to. They are in order, and do not overlap.
    pub fn new(text: &Text, offer: &Offer, starts: &[u32]) -> Result<Self, Obstacle> {
        match offer.hole {
            _ if starts.len() < 2 => Err(Obstacle::DoesNotPay),
            None => Ok(Self::exact(text, offer, starts)),
            Some(hole) => Self::similar(text, offer, starts, hole),
        }
    }

    /// The same, as if nothing stood in the way and the copies were all alike.
    pub fn exact(text: &Text, offer: &Offer, starts: &[u32]) -> Self {
        let sites = starts.iter().map(|&it| Site::new(text, offer, it, None));
        Self::of(text, offer, sites.collect(), None)
    }

    fn similar(text: &Text, offer: &Offer, starts: &[u32], hole: u32) -> Result<Self, Obstacle> {
        let split =
            |start: u32, carrier| Split::new(text.slots[(start + hole) as usize].inst, carrier);
        let before_hole = &text.slots[starts[0] as usize..][..hole as usize];
        let written =
            (before_hole.iter()).fold(RegisterSet::default(), |all, it| all.union(it.writes));
        let free_at = |carrier| {
            let is_free =
                move |start: &u32| !text.slots[*start as usize].live_before.contains(carrier);
            starts.iter().copied().filter(is_free)
        };
        let destination = split(starts[0], Register::RAX).and_then(|it| it.destination());
        let carriers = destination.into_iter().chain(CARRIERS);
        // Of those that are free at the most sites, the first.
        let carrier = (carriers.filter(|&it| !written.contains(it)))
            .rev()
            .max_by_key(|&carrier| free_at(carrier).count())
            .filter(|&carrier| free_at(carrier).count() > 1)
            .ok_or(Obstacle::NoFreeRegister)?;

        let mut copies = FxHashMap::<u32, u32>::default();
        let symbol = |start: u32| text.exact[(start + hole) as usize];
        starts
            .iter()
            .for_each(|&it| *copies.entry(symbol(it)).or_default() += 1);
        let site = |start| {
            Some(Site::new(
                text,
                offer,
                start,
                Some(split(start, carrier)?.load),
            ))
        };
        let mut sites: Vec<Site> = free_at(carrier).filter_map(site).collect();
        // Where many sites have the same constant, their loads cost more than a function of their own.
        sites.retain(|site| {
            let loads = copies[&symbol(site.start)] * (site.call_bytes - CALL_BYTES);
            site.call_bytes < site.bytes && loads <= site.bytes
        });
        let [first, _, ..] = &sites[..] else {
            return Err(Obstacle::DoesNotPay);
        };
        let taker = split(first.start, carrier).filter(|_| destination != Some(carrier));
        let mut candidate = Self::of(text, offer, sites, Some((hole, taker.map(|it| it.taker))));
        candidate.parameter = Some((hole, carrier));
        Ok(candidate)
    }

    /// `hole` names an instruction of the sequence, and what takes its place if anything does.
    fn of(
        text: &Text,
        offer: &Offer,
        sites: Vec<Site>,
        hole: Option<(u32, Option<MachineInst>)>,
    ) -> Self {
        let stretch = offer.stretch(sites[0].start);
        let mut sequence: Vec<_> =
            (stretch.map(|it| (text.slots[it].inst.clone(), text.mobility[it]))).collect();
        match hole {
            Some((index, Some(taker))) => sequence[index as usize].0 = taker,
            Some((index, None)) => drop(sequence.remove(index as usize)),
            None => {}
        }
        let body = Body::new(sequence);
        Self {
            length: offer.length,
            sites,
            body_bytes: body.bytes(),
            body,
            parameter: None,
        }
    }

    pub fn bytes_of_copies(&self) -> u32 {
        self.sites.iter().map(|site| site.bytes).sum()
    }

    pub fn bytes_of_calls(&self) -> u32 {
        self.sites.iter().map(|site| site.call_bytes).sum()
    }

    pub fn saving(&self) -> i64 {
        i64::from(self.bytes_of_copies()) - i64::from(self.bytes_of_calls() + self.body_bytes)
    }

    /// How many more instructions run each time that a site does.
    pub fn detour(&self) -> u64 {
        let at_site = 1 + usize::from(self.parameter.is_some());
        (at_site + self.body.insts.len()) as u64 - u64::from(self.length)
    }
}

impl Site {
    fn new(text: &Text, offer: &Offer, start: u32, load: Option<MachineInst>) -> Self {
        Self {
            start,
            at: text.slots[start as usize].at,
            bytes: text.bytes(offer.stretch(start)),
            call_bytes: CALL_BYTES + load.as_ref().map_or(0, MachineInst::size),
            load,
        }
    }
}
