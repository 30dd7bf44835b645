"""The Hub protocol, from both ends: as an engine, and as the program that runs one."""
