"""The policies of opposed combat."""
