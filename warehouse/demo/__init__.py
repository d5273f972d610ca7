"""The demo project's files, installed as `csrl_duck.demo_data`."""
