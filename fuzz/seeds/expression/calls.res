Description	Accession	a	
	scan
1
n	G	1	P
