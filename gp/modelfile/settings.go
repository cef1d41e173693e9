package modelfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/krige/krige/gp"
)

// addSettings writes what the config holds beside its kernel, mean and noise.
func (s *sections) addSettings(snapshot *gp.Snapshot) {
	c := &snapshot.Config
	scale, _ := c.YErrScale.MarshalText() // it never fails
	numeric := fmt.Sprintln(int(c.Estimate), c.Effort, c.Neighbours, c.VaryingNoise, snapshot.KernelLeftOut, snapshot.MeanLeftOut, snapshot.LearnedRows)
	s.addTexts(tagSettings, []string{string(c.Transform), string(c.Outliers), string(scale), numeric})
	for _, in := range c.Inputs {
		s.addTexts(tagInput, []string{in.Name, fmt.Sprintln(int(in.Kind), in.Levels)})
	}
	if snapshot.Meridian != nil {
		s.addNumbers(tagMeridian, *snapshot.Meridian)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Priors)) {
		s.addTexts(tagPrior, []string{name, fmt.Sprintln(c.Priors[name].Median, c.Priors[name].Sigma)})
	}
}

// settingsSection reads one of the sections of texts that addSettings writes. Each
// ends with a text of numbers.
func (d *decoder) settingsSection(tag string, content []byte) error {
	texts, err := decodeTexts(content)
	if want := map[string]int{tagSettings: 4, tagInput: 2, tagPrior: 2}[tag]; err != nil || len(texts) != want {
		return errLength
	}
	s, c, numbers := &d.snapshot, &d.snapshot.Config, texts[len(texts)-1]
	switch tag {
	case tagSettings:
		c.Transform, c.Outliers = gp.Transform(texts[0]), gp.Outliers(texts[1])
		_, err = fmt.Sscan(numbers, &c.Estimate, &c.Effort, &c.Neighbours, &c.VaryingNoise, &s.KernelLeftOut, &s.MeanLeftOut, &s.LearnedRows)
		err = errors.Join(err, c.YErrScale.UnmarshalText([]byte(texts[2])))
	case tagInput:
		in := gp.Input{Name: texts[0]}
		_, err = fmt.Sscan(numbers, &in.Kind, &in.Levels)
		c.Inputs = append(c.Inputs, in)
	case tagPrior:
		var prior gp.LogNormal
		if _, err = fmt.Sscan(numbers, &prior.Median, &prior.Sigma); c.Priors == nil {
			c.Priors = map[string]gp.LogNormal{}
		}
		c.Priors[texts[0]] = prior
	}
	if err != nil {
		return errors.New("its values cannot be read")
	}
	return nil
}
