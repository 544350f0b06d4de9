// Package jarsig predicts what java.util.jar makes of a signed jar. It compares the digests in the signature files and the
// manifest, and tells signers apart by their certificates. It does not check the signatures themselves, so it proves nothing.
package jarsig

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/asn1"
	"encoding/base64"
	"fmt"
	"hash"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
)

// A Fault is a SecurityException.
type Fault struct {
	Message string
	// Weak says that the digest is SHA-1, for which a recent JDK may take the jar to be unsigned.
	Weak bool
}

// A Jar is the signatures of one jar.
type Jar struct {
	// Stale, if set, is thrown for every class: the signature files are not those of this manifest.
	Stale *Fault

	manifest *classpath.Manifest
	signers  map[string]string // by entry
}

// Open reads a jar's signature files, which are among the given ones. It returns nil for an unsigned jar.
func Open(source *classpath.Source, files []classpath.Entry) *Jar {
	manifest, _ := source.Manifest()
	text, _ := source.ReadFile("META-INF/MANIFEST.MF")
	if !source.Signed() || manifest == nil || text == nil {
		return nil
	}
	byName := map[string]classpath.Entry{}
	for _, file := range files {
		if name := strings.ToUpper(file.Name()); path.Dir(name) == "META-INF" {
			byName[name] = file
		}
	}
	j := &Jar{manifest: manifest, signers: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		list, paired := byName[strings.TrimSuffix(name, path.Ext(name))+".SF"]
		if !paired || !slices.Contains([]string{".RSA", ".DSA", ".EC"}, path.Ext(name)) {
			continue
		}
		// Java passes over a signature that it cannot parse.
		block, _ := byName[name].Read()
		data, _ := list.Read()
		signed, err := classpath.ParseManifest(data)
		if signer := signerOf(block); err == nil && signer != "" && j.Stale == nil {
			j.Stale = verify(signed, text)
			for entry := range signed.Sections {
				if !strings.Contains(j.signers[entry], signer) {
					j.signers[entry] += signer
				}
			}
		}
	}
	return j
}

// signerOf identifies the certificates in a PKCS #7 block (RFC 2315 §9.1). It is "" for anything else.
func signerOf(block []byte) string {
	var content struct {
		Type asn1.ObjectIdentifier
		Data struct {
			Version          int
			Digests, Content asn1.RawValue
			Certificates     asn1.RawValue `asn1:"optional,tag:0"`
		} `asn1:"explicit,tag:0"`
	}
	const indefiniteSequence = "\x30\x80" // BER, which Java reads and Go does not
	if _, err := asn1.Unmarshal(block, &content); err != nil && !bytes.HasPrefix(block, []byte(indefiniteSequence)) {
		return ""
	}
	return fmt.Sprintf("%x;", sha256.Sum256(content.Data.Certificates.Bytes))
}

// verify compares a signature file with the manifest: as a whole or, failing that, section by section.
func verify(signed *classpath.Manifest, manifest []byte) *Fault {
	if algorithm, matches := compare(signed.Main, "-Digest-Manifest", manifest); algorithm != "" && matches {
		return nil
	}
	main, sections := split(manifest)
	if algorithm, matches := compare(signed.Main, "-Digest-Manifest-Main-Attributes", main); !matches {
		return &Fault{"Invalid signature file digest for Manifest main attributes", isWeak(algorithm)}
	}
	for _, name := range slices.Sorted(maps.Keys(signed.Sections)) {
		switch algorithm, matches := compare(signed.Sections[name], "-Digest", sections[name]); {
		case sections[name] == nil:
			return &Fault{"no manifest section for signature file entry " + name, isWeak(algorithm)}
		case !matches:
			return &Fault{"invalid " + algorithm + " signature file digest for " + name, isWeak(algorithm)}
		}
	}
	return nil
}

// split returns the bytes of a manifest's sections, each with the blank line that ends it.
func split(manifest []byte) (main []byte, named map[string][]byte) {
	named = map[string][]byte{}
	start, end := 0, 0
	for line := range bytes.Lines(manifest) {
		if end += len(line); len(bytes.TrimRight(line, "\r\n")) > 0 && end < len(manifest) {
			continue
		}
		section := manifest[start:end:end]
		if parsed, err := classpath.ParseManifest(section); start == 0 {
			main = section
		} else if err == nil {
			name := parsed.Get("Name")
			named[name] = append(named[name], section...)
		}
		start = end
	}
	return main, named
}

// compare checks data against the headers ALGORITHM+suffix. The algorithm is "" if there is none that is known.
func compare(headers classpath.Attributes, suffix string, data []byte) (algorithm string, matches bool) {
	for _, header := range headers {
		name, ok := strings.CutSuffix(strings.ToUpper(header.Name), strings.ToUpper(suffix))
		if h := newHash(name); ok && h != nil {
			h.Write(data)
			if algorithm = name; base64.StdEncoding.EncodeToString(h.Sum(nil)) != strings.TrimSpace(header.Value) {
				return algorithm, false
			}
		}
	}
	return algorithm, true
}

func isWeak(algorithm string) bool { return algorithm == "SHA1" || algorithm == "SHA-1" }

func newHash(algorithm string) hash.Hash {
	switch {
	case isWeak(algorithm):
		return sha1.New()
	case algorithm == "SHA-256":
		return sha256.New()
	case algorithm == "SHA-384":
		return sha512.New384()
	case algorithm == "SHA-512":
		return sha512.New()
	}
	return nil
}

// Signers identifies who signed an entry, and is "" for an unsigned one. The jar may be nil.
func (j *Jar) Signers(e classpath.Entry) (id string, weak bool) {
	if j == nil || j.signers[e.RealName()] == "" {
		return "", false
	}
	algorithm, _ := compare(j.manifest.Sections[e.RealName()], "-Digest", nil)
	return j.signers[e.RealName()], isWeak(algorithm)
}

// Check reports a signed entry that has changed since.
func (j *Jar) Check(e classpath.Entry) *Fault {
	if j == nil || j.signers[e.RealName()] == "" {
		return nil
	}
	data, err := e.Read()
	if algorithm, matches := compare(j.manifest.Sections[e.RealName()], "-Digest", data); err == nil && !matches {
		return &Fault{algorithm + " digest error for " + e.RealName(), isWeak(algorithm)}
	}
	return nil
}
