"""The parts of try_clients.py."""
