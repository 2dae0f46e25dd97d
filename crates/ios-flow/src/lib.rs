//! Parses, runs, records and reports Maestro flows.
