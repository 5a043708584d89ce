//! Users' art into Loftworks, and maps out to their engines.
