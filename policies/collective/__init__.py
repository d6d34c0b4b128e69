"""The policies for collective combat."""
