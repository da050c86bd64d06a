"""What readers produce and writers consume. Imports nothing else of unpress."""
