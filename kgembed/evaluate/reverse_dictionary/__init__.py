"""The reverse dictionary: where a word ranks when people's description of it is searched for."""
