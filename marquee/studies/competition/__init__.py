"""He and Lee: openings adjusted for the films that open beside them."""
