"""What each command does, as calls of the pipeline; and the job that stores and publishes its results."""
