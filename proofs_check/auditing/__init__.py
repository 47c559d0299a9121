"""Could a check have failed? Slips are put into claims that hold, to see which lanes catch them."""
