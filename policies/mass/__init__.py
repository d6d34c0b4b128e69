"""The policies for mass combat."""
