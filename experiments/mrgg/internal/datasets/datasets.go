// Package datasets describes the public data behind Figures 5 to 7 of De Castro and Duchemin.
package datasets

import "github.com/eigenlab/eigenlab/harness"

// These are the paths of the official Gowalla files in the data directory.
const (
	GowallaFriendshipsPath = "gowalla/loc-gowalla_edges.txt.gz"
	GowallaCheckinsPath    = "gowalla/loc-gowalla_totalCheckins.txt.gz"
)

// ListEditions returns the data sets. The official Gowalla files precede their New York subset, so they are preferred.
func ListEditions() []harness.Dataset {
	const friendships, checkins = "gowalla-friendships", "gowalla-checkins"
	return []harness.Dataset{
		{Files: []harness.DatasetFile{{
			Name: "uc-irvine", Path: "fb-messages.edges", URL: "https://nrvis.com/download/data/dynamic/fb-messages.zip",
			Bytes: 1_342_552, SHA256: "e198696b077ac26659b7e9ae59a4cbe1414c7fde77e63a40bd2271c66c377f54",
		}}},
		{Files: []harness.DatasetFile{{
			Name: friendships, Path: GowallaFriendshipsPath, URL: "https://snap.stanford.edu/data/loc-gowalla_edges.txt.gz",
			Bytes: 22_119_160, SHA256: "4e8e9758b9423e5aa96eea6e3c61a78fa968a9a5b1eda1da393fee68ca70b174",
		}, {
			Name: checkins, Path: GowallaCheckinsPath, URL: "https://snap.stanford.edu/data/loc-gowalla_totalCheckins.txt.gz",
			Bytes: 394_645_737, SHA256: "4e02ea12586a1bfb986b468d78672ab256bab5e25559aca2cc23e1ecb55df1ea",
		}}},
		{Note: "New York subset of the Gowalla data", Files: []harness.DatasetFile{
			{Name: friendships, Path: "gowalla/nyc_edges.txt.gz"},
			{Name: checkins, Path: "gowalla/nyc_checkins.txt.gz"},
		}},
	}
}
