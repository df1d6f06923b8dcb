package main

import (
	"fmt"
	"path/filepath"
	"testing"
)

func rowsOf(header string, count int, row func(i int) string) string {
	for i := range count {
		header += row(i) + "\n"
	}
	return header
}

func TestATemplateWithoutContainersGetsNoScenario(t *testing.T) {
	template := writeFile(t, "main.json", `{"contentVersion":"1.0.0.0","resources":[{"name":"a"},{"name":"b"}]}`)
	invoke(t, nil, "init", "--from", template, filepath.Join(t.TempDir(), "s")).
		expect(t, statusBadInput, "no container of the API for NoSQL is defined here")
}

func TestIDFailsWhereIDsRepeat(t *testing.T) {
	path, _ := initFrom(t, rowsOf("", 20, func(i int) string {
		return fmt.Sprintf(`{"id":"doc%d","userId":"u%d","_ts":%d}`, i%2, i/2, 1741939200+i)
	}))
	result := modelled(t, path)
	if id := result.Key("id"); id.Pass || id.Reasons[0].Code != "ids_collide" || !result.Key("userId").Pass {
		t.Errorf("the verdict is %+v", result.Verdict)
	}
}

func TestADateAndATimeAreOneClock(t *testing.T) {
	path, ran := initFrom(t, rowsOf("Date,Time,tenant\n", 41, func(i int) string {
		return fmt.Sprintf("2025-03-14,08:00:%06.3f,t%d", float64(i)/10, i%3)
	}))
	ran.expect(t, statusPassed, "Date and Time together", "at 10 a second", "Keys to try: /tenant, ")
	near(t, "the replay's seconds", modelled(t, path).Scenario.Phases[0].EndSeconds, 4, 0.01)
}

func TestAFitKeepsAMovingHotValueAndTheRowsRate(t *testing.T) {
	path, _ := initFrom(t, rowsOf("time,productId\n", 2400, func(i int) string {
		product := fmt.Sprint("p", i)
		if i%5 < 3 {
			product = fmt.Sprint("sale", i/120)
		}
		return fmt.Sprintf("%.2f,%s", 1772442000+float64(i)/20, product)
	}), "--fit")
	result := modelled(t, path)
	product := result.Key("productId")
	near(t, "the hot share", product.HotValues[0].Share, 0.6, 0.03)
	near(t, "the rate", float64(product.Operations)/result.Scenario.Phases[0].EndSeconds, 20, 1)
}

func TestOneColumnIsNotBothTheDateAndTheTime(t *testing.T) {
	rows := writeFile(t, "rows.csv", "Date,tenant\n2025-03-14,a\n2025-03-15,b\n")
	invoke(t, nil, "init", "--from", rows, "--time", "Date,Date", filepath.Join(t.TempDir(), "s")).
		expect(t, statusBadInput, "rows.csv: Date cannot be both the date and the time of day")
}
