"""The trainer that `sme` and `kge` share, and the scorers that it trains."""
