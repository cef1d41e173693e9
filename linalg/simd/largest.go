package simd

// Largest returns the largest of 0 and the values of x, which is whole lines without NaN.
func Largest(x []float64) float64 {
	var most [Lanes]float64
	active.largest(most[:], x[:lines(x)])
	for _, v := range most[1:] {
		if v > most[0] {
			most[0] = v
		}
	}
	return most[0]
}

// largestGo raises each lane of the line most to the values of x in that lane.
func largestGo(most, x []float64) {
	for i, v := range x {
		if v > most[i%Lanes] {
			most[i%Lanes] = v
		}
	}
}
